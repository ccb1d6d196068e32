import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from './root.mjs';

const SOURCE = join(root, 'src/focus/categories.ts');

/** An esbuild plugin: the category tables would double the hook's bundle, so it reads them from a file when it needs them. */
export async function vocabularyOnDemand(dist) {
  const { outputFiles } = await build({ entryPoints: [SOURCE], bundle: true, format: 'esm', write: false });
  const { CATEGORIES } = await import(
    `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`
  );
  writeFileSync(join(dist, 'vocabulary.json'), JSON.stringify(CATEGORIES));
  const contents = `
    export const CATEGORIES = JSON.parse(require('node:fs').readFileSync(__filename.replace(/hook\\.cjs$/, 'vocabulary.json'), 'utf8'));
    export const CATEGORY_NAMES = Object.keys(CATEGORIES);`;
  return {
    name: 'vocabulary-on-demand',
    setup: (hook) => hook.onLoad({ filter: /focus\/categories\.ts$/ }, () => ({ contents })),
  };
}
