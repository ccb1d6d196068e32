import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { createGuard } from '../../dist/library.mjs';
import { runOnThread } from './cli-thread.js';

export const ROOT = join(import.meta.dirname, '../..');
export const CLI = join(ROOT, 'dist/index.js');

export const inUserHome = (...path) => join(process.env.HOME, ...path);
export const inHome = (...path) => inUserHome('.carapace', ...path);
export const inProject = (...path) => inUserHome('project', ...path);
/** The tests start hundreds of processes. Node 22 and later can spare them compiling the same files each time. */
const COMPILE_CACHE = { NODE_COMPILE_CACHE: join(ROOT, 'node_modules/.cache/compiled') };
export const environment = (extra) => ({ HOME: process.env.HOME, PATH: process.env.PATH, ...COMPILE_CACHE, ...extra });

export function writeFile(path, content = '') {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

export function writeConfig(config) {
  writeFile(
    inHome('config.json'),
    typeof config === 'string' || Buffer.isBuffer(config) ? config : JSON.stringify(config, null, 2),
  );
}

export const parseLines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
export const fixture = (name) => readFileSync(join(ROOT, 'test/fixtures', name), 'utf8');

/** A session through the library, closed when the test ends. */
export function guardWith(config, options) {
  if (config !== undefined) writeConfig(config);
  const guard = createGuard({ cwd: inProject(), ...options });
  onTestFinished(() => guard.close());
  return guard;
}

/** A clock that moves only when told to. */
export function fakeClock(start = '2026-03-10T10:00:00') {
  let now = new Date(start).getTime();
  return Object.assign(() => now, {
    advance: (minutes) => {
      now += minutes * 60_000;
    },
  });
}

export const email = (target, description = 'Send the update') => ({ action_type: 'send_email', target, description });
export const browse = (target) => ({ action_type: 'browse_new_domain', target, description: 'Open a page' });
export const purchase = (amount, description = 'Buy supplies', target = 'shop.example') => ({
  action_type: 'make_purchase',
  target,
  description,
  amount,
});
export const shell = (target) => ({ action_type: 'shell_command', target, description: 'Run a command' });
export const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);

/** Verifies an action and logs it with its key, as an honest agent does. */
export function perform(guard, action, changes) {
  const { verification_key } = guard.verify(action);
  return guard.log({ ...action, result: 'success', tier: 2, verification_key, ...changes });
}

/** Runs the command line as a real process. Use it where the process is the point of the test. */
export function spawnCli(args, { input = '', env, cwd = inProject() } = {}) {
  return spawnSync(process.execPath, [CLI, ...args], {
    input,
    cwd,
    env: environment(env),
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
}

/** With CARAPACE_TEST_SPAWN set, as it is for the end-to-end tests, every command and hook is a real process. */
export const ALWAYS_SPAWNS = Boolean(process.env.CARAPACE_TEST_SPAWN);

/** These commands do their work and return. The others serve a protocol, handle signals or end the process. */
const RETURNING_COMMANDS = new Set(
  `approve audit away back changes check config doctor goals grants init install log replay report resume review spending
  status stop trust undo uninstall`.split(/\s+/),
);

/** Runs the command line, and returns `{ status, stdout, stderr }`. It starts a process only if the command needs one. */
export function cli(args, { input, env, cwd = inProject() } = {}) {
  if (ALWAYS_SPAWNS || input !== undefined || !RETURNING_COMMANDS.has(args[0]))
    return spawnCli(args, { input, env, cwd });
  return runOnThread(args, { env: environment(env), cwd });
}

export const cliJson = (...args) => JSON.parse(cli([...args, '--json']).stdout);
export const logEntries = (...args) => parseLines(cli(['log', '--json', '--all', ...args]).stdout);

/** A real MCP client on a real server process. */
export async function connect({
  command = process.execPath,
  args = [CLI],
  options,
  prepare,
  env,
  cwd = inProject(),
} = {}) {
  const transport = new StdioClientTransport({
    command,
    args,
    env: environment(env),
    cwd,
    stderr: 'ignore',
  });
  const client = new Client({ name: 'test-client', version: '1' }, options);
  prepare?.(client);
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (tool, input = {}) =>
    (await client.callTool({ name: `carapace_${tool}`, arguments: input })).structuredContent;
  return { client, call, pid: transport.pid };
}

/** The database, opened behind Carapace's back. */
export function openDatabase(path = inHome('logs.db')) {
  const Database =
    process.getBuiltinModule('node:sqlite')?.DatabaseSync ?? createRequire(import.meta.url)('better-sqlite3');
  const db = new Database(path);
  db.exec('PRAGMA busy_timeout = 10000');
  return db;
}

export function runSql(sql, path) {
  const db = openDatabase(path);
  db.exec(sql);
  db.close();
}
