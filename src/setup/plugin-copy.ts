import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { Refusal } from '../core/text/refusal.ts';

/** OpenClaw's plugin, in the package or in the home. It loads the home's copy, which outlives a moved install. */
export function pluginFolder(parent: string): string {
  return join(parent, 'openclaw-plugin');
}

function shippedFiles(packageDir: string): { name: string; bytes: Buffer }[] {
  const folder = pluginFolder(packageDir);
  if (!existsSync(folder)) throw new Refusal(`${folder} is missing. Install Carapace again.`);
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => ({ name, bytes: readFileSync(join(folder, name)) }));
}

export function isPluginCurrent(packageDir: string, home: string): boolean {
  return shippedFiles(packageDir).every(({ name, bytes }) => {
    const copy = join(pluginFolder(home), name);
    return existsSync(copy) && readFileSync(copy).equals(bytes);
  });
}

export function copyPlugin(packageDir: string, home: string): void {
  for (const { name, bytes } of shippedFiles(packageDir)) {
    const copy = join(pluginFolder(home), name);
    mkdirSync(dirname(copy), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(copy, bytes, { mode: 0o600 });
  }
}

export function removePlugin(home: string): void {
  rmSync(pluginFolder(home), { recursive: true, force: true });
}
