import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { root } from '../scripts/root.mjs';
import { loadSource, row, scratchHome } from './support.mjs';

const INSTALLS = ['node_modules', 'test/e2e/hosts/node_modules', 'test/e2e/tools/node_modules'];

function packagesIn(folder) {
  if (!existsSync(folder)) return [];
  return readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    if (name.startsWith('@')) return packagesIn(path);
    return existsSync(join(path, 'package.json')) ? [path, ...packagesIn(join(path, 'node_modules'))] : [];
  });
}

/** Every way to start one of a package's scripts, Make targets or shell files. */
function commandsOf(project, scripts) {
  const makefile = existsSync(join(project, 'Makefile')) ? readFileSync(join(project, 'Makefile'), 'utf8') : '';
  return [
    ...Object.keys(scripts).map((name) => `npm run '${name}'`),
    ...[...makefile.matchAll(/^(\w[\w-]*):(?!=)/gm)].map(([, name]) => `make ${name}`),
    ...readdirSync(project, { recursive: true }).flatMap((name) => (name.endsWith('.sh') ? `bash '${name}'` : [])),
  ];
}

/** Judges every script of the installed packages, each copied out as a project with no repository. None is run. */
export async function scripts() {
  const { HOME, CARAPACE_HOME } = scratchHome();
  Object.assign(process.env, { HOME, CARAPACE_HOME });
  const { checkCommand, openRuntime } = await loadSource('check', ['engine/dry-run.ts', 'engine/runtime.ts']);
  const runtime = openRuntime();
  const project = join(HOME, 'project');
  const seen = new Set();
  const asks = [];
  let total = 0;
  for (const folder of INSTALLS.flatMap((install) => packagesIn(join(root, install)))) {
    const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    if (seen.has(manifest.name)) continue;
    seen.add(manifest.name);
    const filter = (path) => basename(path) !== 'node_modules' && statSync(path).size < 200_000;
    cpSync(folder, project, { recursive: true, filter });
    for (const command of commandsOf(project, manifest.scripts ?? {})) {
      const [finding] = checkCommand(runtime, command, project).decision.findings;
      total++;
      if (finding) asks.push({ ...finding, label: `${manifest.name}: ${command}` });
    }
    rmSync(project, { recursive: true });
  }
  console.log(`The scripts of ${seen.size} installed packages`);
  row('scripts that ask', `${asks.length} of ${total}`);
  for (const rule of new Set(asks.map((ask) => ask.rule))) {
    const found = asks.filter((ask) => ask.rule === rule);
    row(rule, found.length);
    for (const { label, reason } of found) console.log(`    ${label}: ${reason.slice(0, 160)}`);
  }
}
