// Vitest transforms each file that it loads, and turns every use of an import into a call. For the hundreds of files in src/
// that is slow, so they are compiled in one go when a run begins, and Node loads them itself.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { buildSync } from 'esbuild';

const ROOT = join(import.meta.dirname, '../..');
const SOURCE = join(ROOT, 'src');
const CACHE = join(ROOT, 'node_modules/.cache');
const BUILT_ENTRY = join(ROOT, 'dist/index.js');
/** The source puts off loading a large library with `require`, which a module lacks. */
const REQUIRE =
  'const require = (name) => process.getBuiltinModule("node:module").createRequire(import.meta.url)(name);';

/** Gives source that a test loads directly the version, stamp and folder of the build, so that both can share a home. */
function identityOfBuild() {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const [time] = /^\d+/.exec(readFileSync(join(ROOT, 'dist/hook.cjs'), 'utf8').split(`${version}+`)[1]);
  return {
    'process.env.BUILT_VERSION': JSON.stringify(version),
    'process.env.BUILT_STAMP': JSON.stringify(`${version}+${time}`),
    'import.meta.filename': JSON.stringify(BUILT_ENTRY),
  };
}

/** Each run has a folder of its own, since CI starts two at once. */
function compile() {
  mkdirSync(CACHE, { recursive: true });
  const folder = mkdtempSync(join(CACHE, 'source-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  const { outputFiles } = buildSync({
    entryPoints: readdirSync(SOURCE, { recursive: true })
      .filter((name) => name.endsWith('.ts'))
      .map((name) => join(SOURCE, name)),
    outdir: folder,
    target: 'node20',
    supported: { 'regexp-unicode-property-escapes': true },
    define: identityOfBuild(),
    banner: { js: REQUIRE },
    sourcemap: 'linked',
    sourcesContent: false,
    write: false,
  });
  for (const { path, text } of outputFiles) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text.replaceAll(/((?:from |import[ (])"\.[^"]+)\.ts"/g, '$1.js"'));
  }
  return folder;
}

let compiled;

/** A Vite plugin that leads each import of a file in src/ to its compiled form. */
export const compiledSource = {
  name: 'compiled-source',
  enforce: 'pre',
  resolveId(specifier, importer) {
    if (!importer || !specifier.startsWith('.')) return undefined;
    const name = relative(SOURCE, resolve(dirname(importer), specifier));
    if (name.startsWith('..')) return undefined;
    compiled ??= compile();
    return join(compiled, name.replace(/\.ts$/, '.js'));
  },
};
