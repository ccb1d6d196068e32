import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { root } from './root.mjs';

/** Imports, by importer, that most hook runs never call. Only functions may be taken from them. */
const DEFERRED = {
  'src/config/live.ts': ['./resolve.ts'],
  'src/guard/runtime.ts': ['../config/spec.ts', '../config/upgrade-notes.ts', './log.ts'],
  'src/guard/enforce.ts': ['./preview.ts', './same-execution.ts'],
  'src/guard/judge-call.ts': ['./provenance.ts', './drift.ts'],
  'src/guard/reminders.ts': ['./drift.ts', './review.ts'],
  'src/guard/anchor.ts': ['./drift.ts', './review.ts'],
  'src/doors/hooks/hook.ts': ['../../guard/provenance.ts'],
  'src/doors/hooks/handle.ts': [
    '../../guard/provenance.ts',
    '../../guard/anchor.ts',
    '../../guard/reminders.ts',
    '../../guard/review.ts',
  ],
  'src/store/migrate.ts': ['./legacy.ts'],
  'src/actions/tools/describe.ts': ['./unfamiliar.ts'],
  'src/policy/files/paths.ts': ['./guard-entries.ts'],
};

/** An esbuild plugin: each of those modules is set up when one of its functions is first called, and not at start-up. */
export const deferredImports = {
  name: 'deferred-imports',
  setup(build) {
    build.onResolve({ filter: /^\./ }, ({ path, importer, resolveDir }) =>
      DEFERRED[relative(root, importer)]?.includes(path)
        ? { path: relative(root, join(resolveDir, path)), namespace: 'deferred' }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'deferred' }, ({ path }) => {
      const names = [...readFileSync(join(root, path), 'utf8').matchAll(/^export function (\w+)/gm)].map(
        ([, name]) => name,
      );
      const forward = (name) => `export const ${name} = (...args) => require('./${path}').${name}(...args);`;
      return { contents: names.map(forward).join('\n'), resolveDir: root };
    });
  },
};
