// Starts OpenClaw's Gateway, posts to one of its webhooks, and ends the Gateway once the turn has made a marker file.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const { command, url, token, body, lastMarker } = JSON.parse(process.argv[2]);
const gateway = spawn(command[0], command.slice(1), { stdio: 'inherit' });
const exited = once(gateway, 'exit');

async function until(isDone) {
  while (!(await isDone())) {
    if (gateway.exitCode !== null) throw new Error(`The Gateway exited with ${gateway.exitCode}`);
    await sleep(500);
  }
}

const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
const post = () => fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
await until(async () => (await post().catch(() => undefined))?.ok);
await until(() => existsSync(lastMarker));
gateway.kill('SIGKILL');
await exited;
