import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach } from 'vitest';
import { inProject, inUserHome } from './carapace.js';

/** Makes a folder an empty git repository, without the process and the sample files of `git init`. */
export function initRepository(folder) {
  for (const name of ['objects', 'refs']) mkdirSync(join(folder, '.git', name), { recursive: true });
  writeFileSync(join(folder, '.git/HEAD'), 'ref: refs/heads/master\n');
  writeFileSync(join(folder, '.git/config'), '[core]\n\trepositoryformatversion = 0\n\tbare = false\n');
}

/**
 * Gives each test of the file the project that `make` builds. It is built for the first test and copied for the others, since
 * a copy costs less than starting git several times.
 */
export function startFromSameProject(make) {
  let original;
  beforeEach(() => {
    if (original) return void cpSync(original, inProject(), { recursive: true });
    make();
    original = inUserHome('..', 'original-project');
    cpSync(inProject(), original, { recursive: true });
  });
}
