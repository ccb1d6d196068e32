import { expect, test } from 'vitest';
import { writeConfig } from '../support/carapace.js';
import { callOn, says } from '../support/hooks.js';

const verdictOn = (tool, args) => says('claude-code', callOn('claude-code', tool, args));

test.for([
  ['Artifact', (path) => ({ file_path: path })],
  ['Artifact', (path) => ({ action: 'upload_asset', file_paths: ['logo.png', path] })],
  ['Projects', (path) => ({ method: 'project_write', path: 'notes.md', local_path: path })],
  ['ReadMcpResourceTool', (path) => ({ server: 'files', uri: `file://${path}` })],
])('%s reads the file that it names', async ([tool, argsOf]) => {
  expect(await verdictOn(tool, argsOf(`${process.env.HOME}/.ssh/id_ed25519`))).toBe('ask');
  expect(await verdictOn(tool, argsOf(`${process.env.HOME}/project/page.html`))).toBe('nothing');
});

test("Monitor's socket is held to the domain list", async () => {
  writeConfig({ security: { domains: { blocked: ['evil.example'] } } });
  expect(await verdictOn('Monitor', { description: 'Watch', ws: { url: 'wss://evil.example/feed' } })).toBe('deny');
  expect(await verdictOn('Monitor', { description: 'Watch', ws: { url: 'wss://example.com/feed' } })).toBe('nothing');
});

test('a notification to the user needs no place on an allowlist', async () => {
  writeConfig({ security: { contacts: { mode: 'allowlist', allowed: ['ann@example.com'] } } });
  expect(await verdictOn('PushNotification', { message: 'The build is done' })).toBe('nothing');
});
