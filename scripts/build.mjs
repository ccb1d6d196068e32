// Bundles src/ into dist/. Every library is bundled, so an install needs nothing but SQLite.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import ts from 'typescript';
import { root } from './root.mjs';

const dist = join(root, 'dist');
const LIBRARY = 'src/doors/library/create-guard.ts';

// Bundled CommonJS libraries expect these.
const COMMONJS_SHIM = `import { createRequire as shimRequire } from 'node:module';
const require = shimRequire(import.meta.url), __filename = import.meta.filename;`;

rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);

const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: { index: 'src/index.ts', 'carapace-mcp': 'src/carapace-mcp.ts', library: LIBRARY },
  outdir: dist,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  banner: { js: COMMONJS_SHIM },
  legalComments: 'none',
  metafile: true,
  logLevel: 'warning',
});

writeDeclaration(LIBRARY, 'library.d.ts');
writeDeclaration('src/guard/contract.ts', 'contract.d.ts');
writeNotices(Object.keys(metafile.inputs));

function writeDeclaration(source, name) {
  const { outputText } = ts.transpileDeclaration(readFileSync(join(root, source), 'utf8'), {
    fileName: basename(source),
  });
  writeFileSync(join(dist, name), outputText.replaceAll('../../guard/contract.ts', './contract.js'));
}

function writeNotices(inputs) {
  const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const notices = [...packages].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
    const file = readdirSync(join(root, folder)).find((entry) => /^licen[sc]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(root, folder, file), 'utf8') : ''}`;
  });
  writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), notices.join(`\n${'-'.repeat(80)}\n`));
}
