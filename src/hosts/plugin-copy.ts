import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { Refusal } from '../text/refusal.ts';

/** OpenClaw's plugin, in the package or in the home. It loads the home's copy, which outlives a moved install. */
export function pluginFolder(parent: string): string {
  return join(parent, 'openclaw-plugin');
}

function shippedFiles(packageDir: string): { name: string; bytes: Buffer }[] {
  const folder = pluginFolder(packageDir);
  if (!existsSync(folder)) throw new Refusal(`${folder} is missing. Install Carapace again.`);
  return readdirSync(folder).map((name) => ({ name, bytes: readFileSync(join(folder, name)) }));
}

export function isPluginCurrent(packageDir: string, home: string): boolean {
  return shippedFiles(packageDir).every(({ name, bytes }) => {
    const copy = join(pluginFolder(home), name);
    return existsSync(copy) && readFileSync(copy).equals(bytes);
  });
}

export function copyPlugin(packageDir: string, home: string): void {
  mkdirSync(pluginFolder(home), { recursive: true, mode: 0o700 });
  for (const { name, bytes } of shippedFiles(packageDir))
    writeFileAtomic.sync(join(pluginFolder(home), name), bytes, { mode: 0o600 });
}

export function removePlugin(home: string): void {
  rmSync(pluginFolder(home), { recursive: true, force: true });
}
