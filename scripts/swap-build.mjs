import { mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** `scripts/setup.mjs` takes the time of this file for that of the build, so it goes in last. */
const LAST = 'THIRD-PARTY-NOTICES.txt';
/** A chunk's name holds a hash of its content, so it can stand beside those of the last build. */
const CHUNK = /-[A-Z\d]{8}\.[cm]js(?:\.v8-.+)?$/;

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());

/**
 * Moves a finished build into `dist`. Two folders cannot be exchanged in one step, so it goes file by file, and each file is
 * in place before any that loads it. At every moment, each entry file works.
 */
export function swapIn(built, dist) {
  mkdirSync(dist, { recursive: true });
  const names = filesIn(built);
  const lastBuiltAt = statSync(join(dist, LAST), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const rank = (name) => (CHUNK.test(name) ? 0 : name === LAST ? 3 : name.endsWith('.js') ? 2 : 1);
  for (const name of names.toSorted((a, b) => rank(a) - rank(b))) {
    mkdirSync(dirname(join(dist, name)), { recursive: true });
    renameSync(join(built, name), join(dist, name));
  }
  // The last build's chunks stay until the next, for a command that is still running and has yet to load one.
  const isOfLastBuild = (name) => CHUNK.test(name) && statSync(join(dist, name)).mtimeMs > lastBuiltAt - 10_000;
  for (const name of filesIn(dist))
    if (!names.includes(name) && !isOfLastBuild(name)) rmSync(join(dist, name), { force: true });
}
