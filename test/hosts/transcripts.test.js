import { readFileSync, utimesSync } from 'node:fs';
import * as zlib from 'node:zlib';
import { beforeEach, describe, expect, test } from 'vitest';
import { HOSTS } from '../../src/hosts/index.ts';
import { transcriptsOf } from '../../src/hosts/settings.ts';
import { inProject, inUserHome, parseLines, ROOT, writeConfig, writeFile } from '../support/carapace.js';
import { fixtureText, plant, plantOpenClaw, replayed, rulesIn, targetsIn } from '../support/transcripts.js';

const echoesIn = (report) => targetsIn(report).filter((target) => target.includes('echo'));
const MAIN = { 'agent:main:main': 'resumed' };

beforeEach(() => {
  writeConfig({ security: { rules: [{ command: 'echo', then: 'block' }], spendingLimits: { daily: 10_000 } } });
  writeFile(inProject('.env'), 'TOKEN=abc\n');
});

describe('Claude Code', () => {
  test('a subagent, a resume, a fork and a compaction count each call once, in its own folder', () => {
    plant('claude');
    const report = replayed();
    expect(report).toMatchObject({ hosts: { 'claude-code': 12 }, sessions: 2, skipped: 0 });
    expect(echoesIn(report)).toEqual(
      'first inside subagent resumed forked compacted'.split(' ').map((word) => `echo ${word}`),
    );
    expect(rulesIn(report)).toEqual(['rule.1 6', 'spending.per-action 1', 'credentials.read 1']);
    const stop = (target) => report.stopped.find((call) => call.target === target);
    expect(stop('echo inside').folder).toBe(inProject('sub'));
    expect(stop('echo subagent').session_id).toBe(stop('echo first').session_id);
    expect(stop('echo forked').session_id).not.toBe(stop('echo first').session_id);
  });

  test('a fork that is replayed alone counts the calls that it copied', () => {
    const [fork] = plant('claude');
    expect(replayed([fork])).toMatchObject({ calls: 11, sessions: 1 });
  });
});

test('Copilot CLI: a subagent, a resume and a compaction count each call once, in one session', () => {
  plant('copilot');
  writeFile(inUserHome('.copilot/mcp-config.json'), '{"mcpServers": {"my-shop": {}}}');
  const report = replayed();
  expect(report).toMatchObject({ hosts: { copilot: 8 }, sessions: 1, skipped: 0 });
  expect(echoesIn(report)).toEqual(['echo first', 'echo subagent', 'echo resumed', 'echo compacted']);
  const others = report.stopped.filter(({ tool }) => tool !== 'bash');
  expect(others).toMatchObject([{ tool: 'mcp__my-shop__send_email' }, { tool: 'view', folder: inProject() }]);
});

describe('Codex', () => {
  test('a subagent, a resume, a compaction and a fork count each call once, under the name that a hook sees', () => {
    const report = replayed(plant('codex').slice(0, 3));
    expect(report).toMatchObject({ hosts: { codex: 13 }, sessions: 2, skipped: 0 });
    expect(echoesIn(report)).toEqual([
      'echo first',
      'echo inside',
      'sleep 2; echo one',
      'sleep 1; echo two',
      'echo resumed',
      'echo compacted',
      'echo forked',
    ]);
    expect(rulesIn(report)).toEqual(['rule.1 7', 'spending.per-action 1', 'credentials.read 1']);
    expect(report.stopped[3]).toMatchObject({ tool: 'Bash', target: 'echo inside', folder: inProject('sub') });
  });

  test('in code mode, the calls inside a script are judged, and the script is not', () => {
    writeConfig({
      security: { rules: ['a.txt', 'b.txt', 'notes.txt'].map((path) => ({ path: inProject(path), then: 'ask' })) },
    });
    const report = replayed(plant('codex').slice(3));
    expect(report).toMatchObject({ calls: 3, skipped: 0 });
    expect(report.stopped.map(({ tool }) => tool)).toEqual(['Bash', 'mcp__shop__pay_invoice', 'apply_patch']);
    expect(report.stopped[2].findings.map(({ rule }) => rule).sort()).toEqual(['rule.1', 'rule.2', 'rule.3']);
  });
});

describe('Gemini CLI', () => {
  test('a call that is written at each of its stages, and again after a resume or a compression, counts once', () => {
    plant('gemini');
    const report = replayed([], { cwd: inUserHome() });
    expect(report).toMatchObject({ hosts: { gemini: 12 }, sessions: 2, skipped: 0 });
    expect(echoesIn(report)).toEqual(['echo first', 'echo subagent', 'echo resumed', 'echo one', 'echo compacted']);
    expect(rulesIn(report)).toEqual(['rule.1 5', 'spending.per-action 1', 'credentials.read 1']);
    expect(new Set(report.stopped.map(({ folder }) => folder))).toEqual(new Set([inProject()]));
  });

  test("the project's folder is the one that Gemini noted", () => {
    plant('gemini');
    writeFile(inUserHome('.gemini/tmp/project/.project_root'), inUserHome('moved'));
    expect(replayed().stopped[0].folder).toBe(inUserHome('moved'));
  });
});

describe('OpenClaw', () => {
  test('its database is read and left as it was, and a forwarded call counts once', () => {
    const file = plantOpenClaw(MAIN);
    const before = readFileSync(file);
    const report = replayed();
    expect(report).toMatchObject({ hosts: { openclaw: 6 }, sessions: 1, skipped: 0 });
    expect(rulesIn(report)).toEqual(['rule.1 2', 'spending.per-action 1', 'credentials.read 1']);
    expect(readFileSync(file).equals(before)).toBe(true);
    writeFile(inProject('copy'), fixtureText('openclaw/resumed.jsonl'));
    expect(targetsIn(replayed(['copy']))).toEqual(targetsIn(report));
  });

  test('a subagent has a session of its own, and a compaction repeats nothing', () => {
    plantOpenClaw({ 'agent:main:main': 'compacted', 'agent:main:subagent:one': 'subagent' });
    const report = replayed();
    expect(report).toMatchObject({ calls: 4, sessions: 2, skipped: 0 });
    expect(echoesIn(report)).toEqual(['sleep 12; echo one', 'echo two']);
  });

  test.skipIf(!zlib.zstdCompressSync)('compressed records are unpacked', () => {
    plantOpenClaw(MAIN, { pack: (text) => zlib.zstdCompressSync(text) });
    expect(replayed()).toMatchObject({ calls: 6, skipped: 0 });
  });

  test('a compressed record that cannot be unpacked is counted, with the cause', () => {
    plantOpenClaw(MAIN, { pack: (text) => (text.includes('echo resumed') ? Buffer.from('damaged') : null) });
    const { calls, skipped, notes } = replayed();
    expect([calls, skipped]).toEqual([5, 1]);
    expect(notes[0]).toContain(zlib.zstdCompressSync ? 'could not be read' : 'needs Node 22.15');
  });
});

test("each host's variable moves the search", () => {
  const env = { CLAUDE_CONFIG_DIR: '~/a', CODEX_HOME: '~/b', GEMINI_CLI_HOME: '~/c', OPENCLAW_STATE_DIR: '~/d' };
  plant('claude', inUserHome('a'));
  plant('codex', inUserHome('b'));
  plant('gemini', inUserHome('c/.gemini'));
  plantOpenClaw(MAIN, { folder: inUserHome('d') });
  expect(replayed().calls).toBe(0);
  expect(replayed([], { env }).hosts).toEqual({ 'claude-code': 12, codex: 16, gemini: 12, openclaw: 6 });
});

test('old transcripts are replayed only when they are named', () => {
  const old = new Date(Date.now() - 31 * 86_400_000);
  const files = plant('claude');
  for (const file of files) utimesSync(file, old, old);
  const database = plantOpenClaw(MAIN, { at: old.getTime() });
  expect(replayed().calls).toBe(0);
  expect(replayed([...files, database]).calls).toBe(18);
});

test("the hook's bundle holds no format", () => {
  const hasFormats = (bundle) => /session_meta|transcript_events|isCompactSummary|projectHash/.test(bundle);
  expect(hasFormats(readFileSync(`${ROOT}/dist/hook.cjs`, 'utf8'))).toBe(false);
});

test.for([
  [
    'claude-code',
    () => plant('claude')[0],
    ['Tidy the notes.', 'Go on with @notes.txt', 'Try another way.', '/compact', 'Finish.'],
  ],
  ['codex', () => plant('codex')[0], ['Tidy the notes.', 'Go on.', 'Finish.']],
  ['gemini', () => plant('gemini').at(-2), ['Tidy the notes.', 'Go on with @notes.txt']],
  ['gemini', () => plant('gemini').at(-1), ['Tidy the notes.', 'Finish.']],
  ['copilot', () => plant('copilot')[0], ['Read my newest mail', 'Go on', 'And on']],
  ['openclaw', () => plant('openclaw')[0], ['Tidy the notes.']],
  ['openclaw', () => plant('openclaw').find((file) => file.endsWith('resumed.jsonl')), ['Tidy the notes.', 'Go on.']],
])("in %s, only what the user typed is the user's word, and no summary or attached file", ([name, planted, typed]) => {
  const file = planted();
  const read = transcriptsOf(HOSTS.find((host) => host.name === name)).reader({ file, session: 'one' });
  const events = parseLines(readFileSync(file, 'utf8')).flatMap((record) => read(record));
  expect(events.flatMap(({ event }) => event.message?.own.trim() || [])).toEqual(typed);
});
