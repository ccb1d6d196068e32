// The hook is two scripts, which src/index.ts compiles from code caches: `hook`, with all that a plain command needs, and
// `hook-rest`. V8 pays for every function in a script that it loads, whether or not it runs.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { build } from 'esbuild';
import { root } from './root.mjs';

const ENTRY = 'src/doors/hooks/hook.ts';

/** Imports, by importer, that a plain command never calls. Only functions may be taken from them. */
const DEFERRED = {
  'src/config/live.ts': ['./resolve.ts'],
  'src/engine/runtime.ts': ['../config/spec.ts', '../config/upgrade-notes.ts', './admin-log.ts'],
  'src/engine/lifecycle/index.ts': ['./finish.ts', './hear.ts', './run.ts', './continuation.ts'],
  'src/engine/lifecycle/begin.ts': ['./ask.ts', './continuation.ts'],
  'src/engine/lifecycle/assess.ts': [
    '../provenance/judge.ts',
    '../goals/drift.ts',
    '../../core/policy/chat.ts',
    '../facts/conversations.ts',
    '../facts/message-rate.ts',
    '../facts/pages.ts',
    '../facts/requests.ts',
  ],
  'src/engine/lifecycle/check.ts': ['../../core/policy/grants.ts', '../approvals/requests.ts'],
  'src/engine/lifecycle/retries.ts': ['../approvals/diff.ts', './same-execution.ts', '../approvals/requests.ts'],
  'src/engine/goals/reminders.ts': ['./drift.ts', './review.ts'],
  'src/engine/goals/anchor.ts': ['./drift.ts', './review.ts'],
  'src/doors/hooks/handle.ts': ['../views/untrusted.ts'],
  'src/hosts/claude-code/hooks.ts': ['./prompt.ts'],
  'src/hosts/codex/hooks.ts': ['./prompt.ts'],
  'src/hosts/gemini/hooks.ts': ['../../core/text/hidden.ts', './prompt.ts'],
  'src/hosts/openclaw/hooks.ts': ['./prompt.ts'],
  'src/core/actions/commands/interpreters.ts': ['../inline/code.ts'],
  'src/core/actions/commands/databases.ts': ['../inline/code.ts', '../inline/sql.ts'],
  'src/core/actions/commands/network.ts': ['./outgoing/request.ts'],
  'src/core/actions/commands/outgoing/gate.ts': ['./service.ts', './unlisted.ts'],
  'src/store/migrate.ts': ['./legacy.ts'],
  'src/core/actions/tools/describe.ts': ['./unfamiliar.ts'],
  'src/core/actions/recipients.ts': ['./address-grammar.ts'],
  'src/core/policy/files/paths.ts': ['./guard-entries.ts'],
};
const DEFERRED_PATHS = [
  ...new Set(Object.entries(DEFERRED).flatMap(([importer, paths]) => paths.map((path) => join(importer, '..', path)))),
];

const exportsOf = (path, kinds = 'function|async function|const|class') =>
  [...readFileSync(join(root, path), 'utf8').matchAll(new RegExp(`^export (?:${kinds}) (\\w+)`, 'gm'))].map(
    ([, name]) => name,
  );

/** An esbuild plugin: an import for which `isReplaced(path, written, importer)` holds gets `contentsOf(path)` instead. */
function replacing(name, isReplaced, contentsOf) {
  return {
    name,
    setup(hook) {
      hook.onResolve({ filter: /^\./ }, ({ path: written, importer, resolveDir }) => {
        const path = relative(root, join(resolveDir, written));
        return isReplaced(path, written, relative(root, importer)) ? { path, namespace: name } : undefined;
      });
      hook.onLoad({ filter: /./, namespace: name }, ({ path }) => ({ contents: contentsOf(path) }));
    },
  };
}

/** A deferred module is loaded, and set up, when one of its functions is first called. */
const deferral = replacing(
  'deferred',
  (_path, written, importer) => DEFERRED[importer]?.includes(written),
  (path) =>
    exportsOf(path, 'function|async function')
      .map(
        (name) =>
          `export function ${name}(...args) { return loadPart('hook-rest').deferred['${path}']().${name}(...args); }`,
      )
      .join('\n'),
);

/** Only install, uninstall and doctor load a host's settings. */
const withoutHostSettings = replacing(
  'host-settings',
  (path) => /^src\/hosts\/[^/]+\/settings\.ts$/.test(path),
  () => '',
);

/** The category tables would double the second script, so it reads them from a file when it needs them. */
async function vocabularyOnDemand(dist) {
  const { outputFiles } = await build({
    entryPoints: [join(root, 'src/core/focus/categories.ts')],
    bundle: true,
    format: 'esm',
    write: false,
  });
  const { CATEGORIES } = await import(
    `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`
  );
  writeFileSync(join(dist, 'vocabulary.json'), JSON.stringify(CATEGORIES));
  const contents = `
    import { readFileSync } from 'node:fs';
    export const CATEGORIES = JSON.parse(readFileSync(__filename.replace(/[^/]+$/, 'vocabulary.json'), 'utf8'));
    export const CATEGORY_NAMES = Object.keys(CATEGORIES);`;
  return {
    name: 'vocabulary-on-demand',
    setup: (hook) => hook.onLoad({ filter: /focus\/categories\.ts$/ }, () => ({ contents })),
  };
}

/** `options` are those that every build shares. */
export async function buildHook(options) {
  const bundle = async (name, contents, plugins) => {
    const { outputFiles, metafile } = await build({
      ...options,
      stdin: { contents, resolveDir: root },
      format: 'cjs',
      minify: true,
      write: false,
      define: { ...options.define, 'import.meta.filename': '__filename' },
      plugins: [deferral, withoutHostSettings, ...plugins],
    });
    // Plain ASCII can be read without decoding. esbuild leaves other characters in regular expressions and raw templates.
    const ascii = outputFiles[0].text.replace(
      /[^\0-\x7f]/g,
      (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
    writeFileSync(
      join(options.outdir, `${name}.cjs`),
      `(function (module, require, __filename, loadPart) {"use strict";${ascii}})`,
    );
    return { metafile };
  };
  const entry = `export * from './${ENTRY}';`;
  const first = Object.keys((await bundle('hook', entry, [])).metafile.inputs).filter((path) =>
    path.startsWith('src/'),
  );

  // A module has one copy, so the second script borrows those that are in the first.
  const borrowed = [];
  const borrowing = replacing(
    'borrowed',
    (path) => first.includes(path),
    (path) => `export const { ${exportsOf(path)} } = loadPart('hook').lent(${borrowed.push(path) - 1});`,
  );
  const deferred = DEFERRED_PATHS.map((path) => `'${path}': () => require('./${path}')`);
  const rest = await bundle('hook-rest', `export const deferred = { ${deferred} };`, [
    borrowing,
    await vocabularyOnDemand(options.outdir),
  ]);
  const imports = borrowed.map((path, index) => `import * as m${index} from './${path}';`);
  const lent = borrowed.map(
    (path, index) => `() => ({ ${exportsOf(path).map((name) => `${name}: m${index}.${name}`)} })`,
  );
  const main = await bundle(
    'hook',
    `${entry} ${imports.join('')} export const lent = (index) => [${lent}][index]();`,
    [],
  );
  return { metafile: { inputs: { ...main.metafile.inputs, ...rest.metafile.inputs } } };
}
