import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

/** `carapace dashboard` on a free port. `logIn` spends its link. */
export async function startDashboard(cli, { env, cwd, args = ['--no-open'], node = process.execPath }) {
  const child = spawn(node, [cli, 'dashboard', '--port', '0', ...args], {
    env,
    cwd,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(child, 'exit');
  const [link] = await once(createInterface(child.stdout), 'line');
  const { origin } = new URL(link);
  /** Unlike fetch, this can send any Host and Origin. */
  const send = async (path, { body, ...options } = {}) => {
    const [response] = await once(request(new URL(path, origin), { agent: false, ...options }).end(body), 'response');
    return { status: response.statusCode, headers: response.headers, text: await text(response) };
  };
  const logIn = async () => {
    const { headers: given } = await send(link);
    const headers = {
      cookie: given['set-cookie'][0].split(';')[0],
      origin,
      'x-carapace-key': given.location.split('=')[1],
    };
    const json = async (...args) => {
      const { status, text } = await send(...args);
      return status === 200 ? JSON.parse(text) : { status, ...JSON.parse(text) };
    };
    return {
      given,
      headers,
      get: (name, query) => json(`/api/${name}?${new URLSearchParams(query)}`, { headers }),
      post: (name, input = {}) => json(`/api/${name}`, { method: 'POST', headers, body: JSON.stringify(input) }),
    };
  };
  return { link, origin, pid: child.pid, send, logIn, stop: () => (child.kill() ? exited : undefined) };
}
