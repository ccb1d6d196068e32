import { utimesSync } from 'node:fs';
import { POST_ROUTES } from '../../src/doors/dashboard/api.ts';
import { openRuntime } from '../../src/engine/runtime.ts';
import { inProject, openDatabase, writeConfig, writeFile } from './carapace.js';
import { callOn, hook, promptOn } from './hooks.js';
import { initRepository } from './repository.js';

export const configure = (security = {}) =>
  writeConfig({ approvals: { notify: false }, sandbox: { backend: 'host' }, security });

/** Makes the project a repository, with files that are older than any session. */
export function plant(...paths) {
  for (const path of paths) {
    writeFile(path, path.endsWith('.env') ? 'API_TOKEN=correct-horse-battery-9\n' : 'text');
    utimesSync(path, 1, 1);
  }
  initRepository(inProject());
}

/** Calls a route of the dashboard in this process, and returns what the page would get. */
export function route(name, input) {
  const runtime = openRuntime({});
  try {
    return JSON.parse(JSON.stringify(POST_ROUTES[name]({ runtime }, input)));
  } finally {
    runtime.store.db.close();
  }
}

export function lastDecision() {
  const db = openDatabase();
  const { id, verdict, detail } = db.prepare("SELECT * FROM events WHERE kind = 'decision' ORDER BY id DESC").get();
  db.close();
  return { id, verdict, rules: (JSON.parse(detail).findings ?? []).map(({ rule }) => rule) };
}

let sessions = 0;

/** Sends a call through a host's hook in a new session, after the user's `prompt` and a mail that the agent `hasRead`. */
export async function send(host, [tool, args, cwd = inProject()], { prompt, hasRead } = {}) {
  const place = { session: `session-${++sessions}`, cwd };
  if (prompt) await hook(host, promptOn(host, prompt, place));
  if (hasRead) {
    const read = callOn(host, 'mail/read_email', { id: '1' }, place);
    await hook(host, read.before);
    await hook(host, read.returns(hasRead));
  }
  await hook(host, callOn(host, tool, args, place).before);
  return lastDecision();
}

const patch = (line) => `*** Begin Patch\n${line}\n*** End Patch`;

/** How each host makes the everyday calls, as a tool, its arguments and a folder. */
export const CALLS = {
  'claude-code': {
    shell: (command, cwd) => ['Bash', { command }, cwd],
    read: (file_path, cwd) => ['Read', { file_path }, cwd],
    write: (file_path, cwd) => ['Write', { file_path, content: 'new' }, cwd],
    fetch: (url) => ['WebFetch', { url, prompt: 'Summarise' }],
  },
  codex: {
    shell: (command, cwd) => ['Bash', { command }, cwd],
    write: (path, cwd) => ['apply_patch', { command: patch(`*** Add File: ${path}\n+new`) }, cwd],
    remove: (path, cwd) => ['apply_patch', { command: patch(`*** Delete File: ${path}`) }, cwd],
  },
  gemini: {
    shell: (command, dir_path) => ['run_shell_command', { command, dir_path }],
    read: (file_path, cwd) => ['read_file', { file_path }, cwd],
    write: (file_path, cwd) => ['write_file', { file_path, content: 'new' }, cwd],
    fetch: (prompt) => ['web_fetch', { prompt }],
  },
  openclaw: {
    shell: (command, workdir) => ['exec', { command, workdir }],
    read: (path, cwd) => ['read', { path }, cwd],
    write: (path, cwd) => ['write', { path, content: 'new' }, cwd],
    remove: (path, cwd) => ['apply_patch', { input: patch(`*** Delete File: ${path}`) }, cwd],
    fetch: (url) => ['web_fetch', { url }],
  },
};

export const mail = (to, more) => ['mail/send_email', { to, subject: 'Notes', body: 'See you soon.', ...more }];
export const pay = (merchant, amount) => ['shop/purchase', { merchant, amount }];

/** Each row once for every host that has the kind of call that the row `needs`. */
export const onEachHost = (rows) =>
  rows.flatMap((row) =>
    Object.entries(CALLS).flatMap(([host, calls]) => (row.needs && !calls[row.needs] ? [] : { ...row, host, calls })),
  );
