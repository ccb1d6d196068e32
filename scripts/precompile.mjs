// Prepares the bundles for src/load-bundle.ts.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { transform } from 'esbuild';
import { root } from './root.mjs';

const MODULE_URL = 'const moduleUrl = require("node:url").pathToFileURL(__filename).href;';

/** Writes a build's chunks as CommonJS. esbuild can split only modules, and Node 20 can precompile only scripts. */
export async function toCommonJs(result, options) {
  for (const { path, text } of result.outputFiles) {
    const { code } = await transform(text, {
      ...options,
      format: 'cjs',
      target: 'node20',
      supported: { 'regexp-unicode-property-escapes': true, 'dynamic-import': false },
      define: { 'import.meta.filename': '__filename', 'import.meta.url': 'moduleUrl' },
      logOverride: { 'empty-import-meta': 'error' },
      banner: `"use strict";${text.includes('import.meta.url') ? MODULE_URL : ''}`,
    });
    writeFileSync(path, code);
  }
  return result;
}

/** Saves the compiled code of each CommonJS bundle beside it. */
export async function precompile(dist) {
  const { code } = await transform(readFileSync(join(root, 'src/load-bundle.ts')), { loader: 'ts' });
  const { compiledFileOf, packCompiled, scriptOf } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  for (const name of readdirSync(dist).filter((file) => file.endsWith('.cjs'))) {
    const bundle = join(dist, name);
    const source = readFileSync(bundle);
    // V8 leaves a function until it is called. For the hook, loading them all is quicker than compiling those that it calls.
    if (name === 'hook.cjs') setFlagsFromString('--no-lazy');
    const script = scriptOf(join(root, 'dist', name), source);
    // The saved code is accepted only under the flags that are set when it is saved.
    setFlagsFromString('--lazy');
    writeFileSync(compiledFileOf(bundle), packCompiled(source, script.createCachedData()));
  }
}
