import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compiledFileOf, loadBundle, packCompiled, scriptOf } from '../src/load-bundle.ts';
import { inProject } from './support/carapace.js';

const saying = (word) => Buffer.from(`module.exports = '${word}';`);
const compiledFrom = (source) => scriptOf('any.cjs', source).createCachedData();
const load = () => loadBundle(inProject(), './main.cjs');

function plant(name, source, compiled = compiledFrom(source)) {
  writeFileSync(inProject(name), source);
  writeFileSync(compiledFileOf(inProject(name)), packCompiled(source, compiled));
}

test('the saved code is what runs', () => {
  plant('main.cjs', saying('source'), compiledFrom(saying('cached')));
  expect(load()).toBe('cached');
});

test.for([
  [
    'is of another build',
    (file) => writeFileSync(file, packCompiled(saying('former'), compiledFrom(saying('former')))),
  ],
  ['is damaged', (file) => writeFileSync(file, readFileSync(file).fill(0xff, 40, 80))],
  ['is empty', (file) => writeFileSync(file, '')],
  ['is missing', (file) => rmSync(file)],
])('the source runs if the saved code %s', ([, spoil]) => {
  plant('main.cjs', saying('source'), compiledFrom(saying('cached')));
  spoil(compiledFileOf(inProject('main.cjs')));
  expect(load()).toBe('source');
});

test('a chunk runs once, however often it is loaded', () => {
  plant('chunk.cjs', Buffer.from('module.exports = {};'));
  plant('main.cjs', Buffer.from("module.exports = require('./chunk.cjs') === require('./chunk.cjs');"));
  expect(load()).toBe(true);
});
