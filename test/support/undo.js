import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { cli, cliJson, inProject } from './carapace.js';
import { callOn, commandOn, hook } from './hooks.js';

/** Runs `work` between the two hooks of a call, as an opaque program would be. */
export async function during(work, { command = 'node tidy.js', host = 'claude-code', ...options } = {}) {
  await between(commandOn(host, command, options), work, host);
}

export function written(path, work, options) {
  return between(callOn('claude-code', 'Write', { file_path: path, content: 'new' }, options), work, 'claude-code');
}

async function between(call, work, host) {
  const { says, reason } = await hook(host, call.before);
  if (says === 'deny') throw new Error(reason);
  await work();
  await hook(host, call.after());
}

/** Every path under a folder, with its kind, mode and bytes. Names are read as bytes too. */
export function snapshotOf(folder = inProject()) {
  const found = {};
  const visit = (path, name) => {
    const stats = lstatSync(path);
    const content = stats.isFile()
      ? readFileSync(path, 'latin1')
      : stats.isSymbolicLink()
        ? readlinkSync(path, 'latin1')
        : '';
    found[name] = `${stats.mode.toString(8)} ${content}`;
    for (const child of stats.isDirectory() ? readdirSync(path, 'buffer') : [])
      visit(Buffer.concat([path, Buffer.from('/'), child]), `${name}/${child.toString('latin1')}`);
  };
  visit(Buffer.from(folder), '.');
  return found;
}

export const undo = (...args) => cli(['undo', '--yes', ...args]);

/** The latest session's changes, as `change path`, with paths from the project. */
export const changed = (...args) =>
  cliJson('changes', ...args).files.map(({ change, path }) => `${change} ${path.replace(`${inProject()}/`, '')}`);
