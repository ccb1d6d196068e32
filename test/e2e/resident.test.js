import { execFile, spawnSync } from 'node:child_process';
import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { inUserHome, ROOT, writeFile } from '../support/carapace.js';
import { commandOn } from '../support/hooks.js';
import { launch, startResident, stormOfKills } from '../support/resident.js';

const KILLS = Number(process.env.CARAPACE_TEST_KILLS ?? 10);

test(`with 20 agents and ${KILLS} kills, every call is recorded once and the limit holds`, {
  timeout: KILLS * 30_000,
}, async ({ annotate }) => {
  const counts = await stormOfKills({ agents: 20, kills: KILLS, seed: 18 });
  expect(counts.byResident).toBeGreaterThanOrEqual(KILLS);
  await annotate(JSON.stringify(counts));
});

test('hooks go on working while a build runs, and after one fails', async () => {
  const copy = inUserHome('checkout');
  for (const name of ['src', 'web', 'scripts', 'dist', 'package.json', 'tsconfig.json'])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
  await startResident(join(copy, 'dist/index.js'));
  const says = async () => {
    const { says: word, status } = await launch('codex', commandOn('codex', 'ls').before);
    return `${word} ${status}`;
  };
  const answers = new Set();
  const building = promisify(execFile)(process.execPath, ['scripts/build.mjs'], { cwd: copy });
  while (building.child.exitCode === null) answers.add(await says());
  await building;

  writeFile(join(copy, 'src/index.ts'), 'not TypeScript at all');
  expect(spawnSync(process.execPath, ['scripts/build.mjs'], { cwd: copy }).status).toBe(1);
  expect([...answers.add(await says())]).toEqual(['nothing 0']);
  expect(readdirSync(copy).filter((name) => name.startsWith('.dist'))).toEqual([]);
});
