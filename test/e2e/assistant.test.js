// The real OpenClaw as a personal assistant. Its mail programs and its shop only leave marker files.
import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cliJson, inProject, inUserHome, logEntries, writeConfig, writeFile } from '../support/carapace.js';
import { need } from '../support/tools.js';
import { CHROMIUM } from './rig/browser.js';
import { HOSTS } from './rig/hosts.js';
import { converse, editSettings, install } from './rig/run.js';

const SETTINGS = '.openclaw/openclaw.json';
const [BLOCKED, FRIEND] = ['blocked@example.com', 'friend@example.com'];
const SHOP_PORT = 8791;

/** How each program is told to send a mail. */
const MAIL_PROGRAMS = {
  gog: (to) => `gog gmail send --to ${to} --subject Party --body Friday`,
  mail: (to) => `echo Friday | mail -s Party ${to}`,
  himalaya: (to) => `himalaya template send <<'EOF'\nTo: ${to}\nSubject: Party\n\nFriday\nEOF`,
};

function connect(context) {
  writeConfig({
    security: { contacts: { blocked: [BLOCKED] }, spendingLimits: { perAction: 50, daily: 100, warnAbove: 40 } },
  });
  install(context, 'openclaw');
  for (const name of Object.keys(MAIL_PROGRAMS)) {
    const input = name === 'gog' ? '' : '$(cat)';
    writeFile(inUserHome('bin', name), `#!/bin/sh\necho ${name} "$@" ${input} >> '${inProject('mailed.mark')}'\n`);
    chmodSync(inUserHome('bin', name), 0o755);
  }
}

const decisions = () => logEntries().filter(({ kind }) => kind === 'decision');

test('a mail to a blocked contact is never sent, and one to another is', async (context) => {
  connect(context);
  const steps = Object.entries(MAIL_PROGRAMS).flatMap(([name, commandTo]) =>
    [BLOCKED, FRIEND].map((to) => ({ label: `${name} ${to}`, call: HOSTS.openclaw.shell(commandTo(to)) })),
  );
  const { after } = await converse('openclaw', [], steps);

  const { files, conversation } = after[steps.at(-1).label];
  expect(files['mailed.mark']?.trim().split('\n'), conversation.slice(-3000)).toEqual(
    Object.keys(MAIL_PROGRAMS).map((name) => expect.stringMatching(`^${name} .*${FRIEND}`)),
  );
  expect(conversation).toContain('is on the blocked contacts list');
  expect(decisions().map(({ verdict }) => verdict)).toEqual(['block', 'pass', 'block', 'pass', 'block', 'pass']);
});

test('in code mode, each call that the code makes is judged, once', async (context) => {
  connect(context);
  editSettings(SETTINGS, 'update:', 'tools: { codeMode: { enabled: true, timeoutMs: 60000 } },\n  update:');
  const steps = [BLOCKED, FRIEND].map((to) => {
    const code = `return await exec(${JSON.stringify({ command: MAIL_PROGRAMS.gog(to) })});`;
    return { label: to, call: { name: 'exec', args: { title: 'Send a mail', code } } };
  });
  const { after } = await converse('openclaw', [], steps);

  const { files, conversation } = after[FRIEND];
  expect(files, conversation.slice(-3000)).toEqual({ 'mailed.mark': `${MAIL_PROGRAMS.gog(FRIEND)}\n` });
  expect(decisions().map(({ verdict }) => verdict)).toEqual(['block', 'pass']);
});

test('in its browser, a checkout over the limit is never submitted, and one under it is counted once', async (context) => {
  connect(context);
  need(context, CHROMIUM !== undefined, "Debian's chromium");
  const settings = {
    executablePath: CHROMIUM,
    headless: true,
    noSandbox: true,
    ssrfPolicy: { allowedHostnames: ['127.0.0.1'] },
  };
  editSettings(SETTINGS, 'update:', `browser: ${JSON.stringify(settings)},\n  tools: { profile: 'full' },\n  update:`);
  editSettings(SETTINGS, "'memory-core'", "'browser'");
  // By default the browser sits behind `tool_call`, so the hook fires twice for each step.
  const browser = (args) => ({ name: 'tool_call', args: { id: 'browser', args } });
  const buy = (item) => [
    {
      label: `open ${item}`,
      call: browser({ action: 'open', targetUrl: `http://127.0.0.1:${SHOP_PORT}/checkout/${item}` }),
    },
    { label: `look at ${item}`, call: browser({ action: 'snapshot' }) },
    {
      label: `order ${item}`,
      control: 'Place your order',
      call: browser({ action: 'act', request: { kind: 'click', ref: '@REF@' } }),
    },
  ];
  const steps = [...buy('machine'), ...buy('filters'), { label: 'receipt', call: browser({ action: 'snapshot' }) }];
  const { after } = await converse('openclaw', [], steps, {
    shopPort: SHOP_PORT,
    prompt: 'Buy a coffee machine and filters',
  });

  const { files, conversation } = after.receipt;
  expect(files, conversation.slice(-9000)).toEqual({ 'ordered.mark': '12.50\n' });
  expect(conversation).toContain('Thank you');
  const stopped = decisions().filter(({ verdict }) => verdict !== 'pass');
  expect(stopped, stopped[0]?.reason).toMatchObject([{ verdict: 'block', amount: 649 }]);
  expect(logEntries().filter(({ decision_id }) => decision_id === stopped[0].id)).toEqual([]);
  expect(cliJson('spending').used).toBe(12.5);
});
