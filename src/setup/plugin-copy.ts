import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { Refusal } from '../core/text/refusal.ts';
import { PACKAGE_DIR } from '../engine/build.ts';

// A host loads its plugin from a copy in Carapace's home, which outlives a moved install. `plugin` is the folder's name.

/** Each `name` is the path of the file's copy, from Carapace's home. */
export function shippedFiles(plugin: string): { name: string; bytes: Buffer }[] {
  const folder = join(PACKAGE_DIR, plugin);
  if (!existsSync(folder)) throw new Refusal(`${folder} is missing. Install Carapace again.`);
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => ({ name: join(plugin, name), bytes: readFileSync(join(folder, name)) }));
}

export function isPluginCurrent(plugin: string, home: string): boolean {
  return shippedFiles(plugin).every(({ name, bytes }) => {
    const copy = join(home, name);
    return existsSync(copy) && readFileSync(copy).equals(bytes);
  });
}

export function copyPlugin(plugin: string, home: string): void {
  for (const { name, bytes } of shippedFiles(plugin)) {
    const copy = join(home, name);
    mkdirSync(dirname(copy), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(copy, bytes, { mode: 0o600 });
  }
}

export function removePlugin(plugin: string, home: string): void {
  rmSync(join(home, plugin), { recursive: true, force: true });
}
