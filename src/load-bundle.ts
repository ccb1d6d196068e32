// Compiling its bundles took half of the time in which Carapace starts, so the build saves V8's work beside each of them.
// Nothing is written when Carapace runs: the saved code is part of `dist/`, and is protected as the bundles are.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

const CHECKSUM_BYTES = 4;

/** Compiled code is of use only to the version of V8 that made it. */
export const compiledFileOf = (bundle: string): string => `${bundle}.v8-${process.versions.v8}`;

/** V8 checks only the length of the source, so it would run the code of another build, or code that is damaged. */
const checksumOf = (source: Buffer, compiled: Buffer): number => crc32(compiled, crc32(source));

export function scriptOf(bundle: string, source: Buffer, cachedData?: Buffer): Script {
  return new Script(`(function(module,exports,require,__filename){${source}\n})`, { filename: bundle, cachedData });
}

/** The content of a bundle's compiled file. */
export function packCompiled(source: Buffer, compiled: Buffer): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32BE(checksumOf(source, compiled));
  return Buffer.concat([compiled, checksum]);
}

function readCompiled(bundle: string, source: Buffer): Buffer | undefined {
  try {
    const packed = readFileSync(compiledFileOf(bundle));
    const compiled = packed.subarray(0, -CHECKSUM_BYTES);
    return packed.readUInt32BE(compiled.length) === checksumOf(source, compiled) ? compiled : undefined;
  } catch {
    return undefined;
  }
}

/** Does what `require` does for a bundle in `folder`, and for the chunks that it loads. */
export function loadBundle(folder: string, entry: string): unknown {
  if (!existsSync(compiledFileOf(join(folder, entry)))) return require(join(folder, entry));
  const modules = new Map<string, { exports: unknown }>();
  const load = (name: string): unknown => {
    if (!name.startsWith('./')) return require(name);
    const known = modules.get(name);
    if (known) return known.exports;
    const bundle = join(folder, name);
    const source = readFileSync(bundle);
    const module = { exports: {} };
    scriptOf(bundle, source, readCompiled(bundle, source)).runInThisContext()(module, module.exports, load, bundle);
    modules.set(name, module);
    return module.exports;
  };
  return load(entry);
}
