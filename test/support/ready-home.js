import { mkdirSync, mkdtempSync, readFileSync, rmSync, statfsSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, beforeEach, vi } from 'vitest';
import { openRuntime } from '../../src/engine/runtime.ts';
import { pause } from '../../src/store/sqlite.ts';
import { inHome, inUserHome } from './carapace.js';

const MEMORY = '/dev/shm';
/** A container often has only 64 MB there. */
const MIN_FREE_BYTES = 2 ** 30;

function makeFolderInMemory() {
  try {
    const { bavail, bsize } = statfsSync(MEMORY);
    return bavail * bsize >= MIN_FREE_BYTES ? mkdtempSync(join(MEMORY, 'carapace-test-')) : undefined;
  } catch {
    return undefined;
  }
}

/** What a first run makes, as names and contents. The config is left out, since each test has its own. */
function filesOfFirstRun() {
  const { home, store } = openRuntime({ home: inUserHome('first-run') });
  store.db.close();
  const paths = [home.database, home.databaseMade, home.secret, home.schema];
  const files = paths.map((path) => [basename(path), readFileSync(path)]);
  rmSync(home.dir, { recursive: true });
  return files;
}

let files;

/**
 * Gives each test of the file a `~/.carapace` with an empty log, since creating and syncing one takes longer than most tests
 * do. Where the machine has a file system in memory, it is a link to a folder there. The rest of HOME stays on disk, because
 * the rules treat paths under /dev specially.
 *
 * Do not call this in a file that tests how the home is created, guarded or hidden, or that runs the launcher in it.
 */
export function startFromReadyHome() {
  const inMemory = [];
  beforeEach(() => {
    files ??= filesOfFirstRun();
    const folder = makeFolderInMemory();
    if (folder) {
      inMemory.push(folder);
      symlinkSync(folder, inHome());
    } else {
      mkdirSync(inHome(), { mode: 0o700 });
    }
    for (const [name, content] of files) writeFileSync(inHome(name), content, { mode: 0o600 });
  });
  // A background process that is on its way out may still write a file.
  afterAll(async () => {
    for (const folder of inMemory) await vi.waitFor(() => rmSync(folder, { recursive: true, force: true }), 60_000);
  });
}

/**
 * A file that was made within 10 ms of a session's start counts as the session's own, and a ready home opens sooner than that.
 * Call this after planting files that must count as older work.
 */
export function letFilesAge() {
  pause(20);
}
