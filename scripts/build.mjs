// Bundles src/ into dist/. Every library is bundled, so an install needs nothing but SQLite.

import { chmodSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import ts from 'typescript';
import { precompile, toCommonJs } from './precompile.mjs';
import { root } from './root.mjs';
import { swapIn } from './swap-build.mjs';

// Hooks run from dist/ all the while, so the build is made beside it and swapped in only once it is whole.
const dist = mkdtempSync(join(root, '.dist-'));
process.once('exit', () => rmSync(dist, { recursive: true, force: true }));
const LIBRARY = 'src/doors/library/create-guard.ts';

// Bundled CommonJS libraries expect these.
const COMMONJS_SHIM = `import { createRequire as shimRequire } from 'node:module';
const require = shimRequire(import.meta.url), __filename = import.meta.filename;`;

const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const define = {
  'process.env.BUILT_VERSION': JSON.stringify(version),
  'process.env.BUILT_STAMP': JSON.stringify(`${version}+${Date.now()}`),
};

const shared = {
  define,
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  supported: { 'regexp-unicode-property-escapes': true },
  legalComments: 'none',
  metafile: true,
  logLevel: 'warning',
};

// Node starts sooner with less to read. Names are kept, for stack traces.
const compact = { minifyWhitespace: true, minifySyntax: true, lineLimit: 160 };

// All of them must have stopped writing before a failure removes the folder.
const outcomes = await Promise.allSettled([
  build({
    ...shared,
    ...compact,
    entryPoints: { library: LIBRARY, 'native-keeper': 'src/sandbox/native-keeper.ts' },
    outExtension: { '.js': '.mjs' },
    splitting: true,
    format: 'esm',
    banner: { js: COMMONJS_SHIM },
  }),
  build({
    ...shared,
    entryPoints: { cli: 'src/doors/cli/main.ts' },
    outExtension: { '.js': '.cjs' },
    splitting: true,
    format: 'esm',
    write: false,
  }).then((result) => toCommonJs(result, compact)),
  build({
    ...shared,
    ...compact,
    entryPoints: { hook: 'src/doors/hooks/main.ts' },
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    define: { ...define, 'import.meta.filename': '__filename' },
  }),
  build({
    ...shared,
    entryPoints: ['src/index.ts', 'src/carapace-mcp.ts'],
    format: 'cjs',
    plugins: [
      {
        name: 'doors',
        setup(entry) {
          entry.onResolve({ filter: /(cli|hooks)\/main\.ts$/ }, ({ path }) => ({
            path: path.includes('cli') ? './cli.cjs' : './hook.cjs',
            namespace: 'door',
          }));
          entry.onLoad({ filter: /./, namespace: 'door' }, ({ path }) => ({
            contents: `module.exports = require('./src/load-bundle.ts').loadBundle(__dirname, '${path}');`,
            resolveDir: root,
          }));
        },
      },
    ],
  }),
  build({
    ...shared,
    entryPoints: { app: 'web/main.tsx', index: 'web/index.html', icon: 'web/icon.svg' },
    outdir: join(dist, 'web'),
    platform: 'browser',
    target: ['chrome123', 'firefox120', 'safari17.5'],
    loader: { '.html': 'copy', '.svg': 'copy' },
    minify: true,
  }),
]);

if (outcomes.some(({ status }) => status === 'rejected')) {
  for (const { reason } of outcomes) if (reason && !reason.errors) console.error(reason);
  console.error('The build failed, so dist/ was left as it is.');
  process.exit(1);
}

await precompile(dist);
// Node starts a CommonJS entry file several milliseconds sooner than a module.
writeFileSync(join(dist, 'package.json'), '{ "type": "commonjs" }\n');
const RUNTIME_FILES = join(root, 'node_modules/@anthropic-ai/sandbox-runtime/vendor');
cpSync(join(RUNTIME_FILES, 'java-proxy-agent/srt-proxy-agent.jar'), join(dist, 'srt-proxy-agent.jar'));
for (const arch of ['x64', 'arm64']) {
  const helper = join(dist, 'seccomp', arch, 'apply-seccomp');
  cpSync(join(RUNTIME_FILES, 'seccomp', arch, 'apply-seccomp'), helper);
  chmodSync(helper, 0o755);
}
writeDeclaration(LIBRARY, 'library.d.mts');
writeDeclaration('src/engine/contract.ts', 'contract.d.mts');
writeNotices(outcomes.flatMap(({ value }) => Object.keys(value.metafile.inputs)));
swapIn(dist, join(root, 'dist'));

function writeDeclaration(source, name) {
  const { outputText } = ts.transpileDeclaration(readFileSync(join(root, source), 'utf8'), {
    fileName: basename(source),
  });
  writeFileSync(join(dist, name), outputText.replaceAll('../../engine/contract.ts', './contract.mjs'));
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
