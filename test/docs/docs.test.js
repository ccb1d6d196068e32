import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parseConfig } from '../../src/config/parse.ts';
import { CONFIG } from '../../src/config/spec.ts';
import { builtInRule, builtInRuleIds } from '../../src/core/policy/catalogue.ts';
import { EXCEPTIONS } from '../../src/core/policy/injection/exceptions/index.ts';
import { environment, inProject, ROOT, writeFile } from '../support/carapace.js';
import { blocksIn, PAGES, readPage } from './manual.js';

const table = (heads, rows) =>
  [heads, heads.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');

test('the table of config keys is current', async () => {
  const rowsOf = (field, prefix) =>
    Object.entries(field.children).flatMap(([name, child]) =>
      child.children
        ? rowsOf(child, `${prefix}${name}.`)
        : [[`\`${prefix}${name}\``, `\`${JSON.stringify(child.fallback)}\``, child.schema.description]],
    );
  const page = `# Config keys\n\nThis page lists every key of \`config.json\`, and is generated from \`src/config/spec.ts\`. [The config file](config.md)\nexplains how to change a key.\n\n${table(['Key', 'Default', 'Meaning'], rowsOf(CONFIG, ''))}\n`;
  await expect(page).toMatchFileSnapshot('../../docs/config-keys.md');
});

test('the table of injection exceptions is current', async () => {
  const rows = Object.entries(EXCEPTIONS).map(([name, { reason }]) => [`\`${name}\``, reason]);
  const page = `# Injection exceptions

Generated from \`src/core/policy/injection/exceptions/\`, where each row also has a sample that passes and one that asks. In
these cases a part of a call came from untrusted text, and [the injection rules](injection.md) do not ask.

${table(['Row', 'Reason'], rows)}\n`;
  await expect(page).toMatchFileSnapshot('../../docs/injection-exceptions.md');
});

test('the table of built-in rules is current', async () => {
  const rows = builtInRuleIds()
    .map((id) => [id, builtInRule(id)])
    .map(([id, { verdict, firm, about }]) => [`\`${id}\``, firm ? 'ask, always' : verdict, about]);
  const page = `# Built-in rules

Generated from the rule tables in \`src/\`. To switch off a rule that asks, put its id in \`security.disabledRules\`.
A rule that blocks, or always asks, cannot be switched off.

${table(['Id', 'Verdict', 'Stops'], rows)}\n`;
  await expect(page).toMatchFileSnapshot('../../docs/built-in-rules.md');
});

test('every link leads to a file', () => {
  const links = PAGES.flatMap((page) =>
    [...readPage(page).matchAll(/\]\(([^):#]+)[^):]*\)/g)].map(([, link]) => join(ROOT, dirname(page), link)),
  );
  expect(links.length).toBeGreaterThan(10);
  expect(links.filter((path) => !existsSync(path))).toEqual([]);
});

test('every link to a heading leads to one', () => {
  const anchorsOf = (page) =>
    [...readPage(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const links = PAGES.flatMap((page) =>
    [...readPage(page).matchAll(/\]\(([^):#]*)#([^)]+)\)/g)].map(([, file, anchor]) => ({
      page,
      target: file ? join(dirname(page), file) : page,
      anchor,
    })),
  );
  expect(links.length).toBeGreaterThan(10);
  expect(links.filter(({ target, anchor }) => !anchorsOf(target).includes(anchor))).toEqual([]);
});

test('the README leads to every page, at most through one other', () => {
  const linksIn = (page) =>
    [...readPage(page).matchAll(/\]\(([^):#]+\.md)/g)].map(([, link]) => join(dirname(page), link));
  const reached = ['README.md', ...linksIn('README.md')].flatMap((page) => [page, ...linksIn(page)]);
  expect(PAGES.filter((page) => !reached.includes(page))).toEqual([]);
});

test.for(['docs/architecture.md', 'docs/extending.md'])('every source path that %s names exists', (page) => {
  const paths = readPage(page).match(/\b(?:core|engine|hosts|doors|store|config|test|scripts)\/[\w./-]*[\w/]/g);
  const exists = (path) => ['.', 'src'].some((base) => existsSync(join(ROOT, base, path.replace('NAME', 'codex'))));
  expect(paths.length).toBeGreaterThan(10);
  expect(paths.filter((path) => !exists(path))).toEqual([]);
});

test('every example config is valid', () => {
  const configs = PAGES.flatMap((page) => blocksIn(page, 'json')).filter((code) =>
    /"(security|anchor|chat|export)"/.test(code),
  );
  expect(configs.length).toBeGreaterThan(0);
  for (const config of configs) expect(parseConfig(Buffer.from(config)).problems).toEqual([]);
});

test("the library's example runs", () => {
  mkdirSync(inProject('node_modules'));
  symlinkSync(ROOT, inProject('node_modules/carapace'));
  writeFile(inProject('agent.mjs'), blocksIn('docs/library.md', 'js')[0]);
  expect(
    spawnSync(process.execPath, ['agent.mjs'], { cwd: inProject(), env: environment(), encoding: 'utf8' }),
  ).toMatchObject({ stdout: 'true Ordered printer paper.\nA\n', stderr: '' });
});
