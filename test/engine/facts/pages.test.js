import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cli, guardWith, inHome, inProject, logEntries, writeConfig, writeFile } from '../../support/carapace.js';
import { callOn, HOSTS, hook, promptOn, spawnHook } from '../../support/hooks.js';
import { startFromReadyHome } from '../../support/ready-home.js';

startFromReadyHome();

const CARD = '4242 4242 4242 4242';
const tree = (total) => `- heading "Checkout" [ref=e1]
- searchbox "Search" [ref=e2]
- textbox "Name on the parcel" [ref=e3]
- spinbutton "Quantity" [ref=e4]: "1"
- text: "Order total: ${total}"
- link "Back to basket" [ref=e7]
- button "Place your order" [ref=e9]`;
const page = (snapshot, url = 'https://shop.example/c/1') => `### Page\n- Page URL: ${url}\n### Snapshot\n${snapshot}`;

/** Makes a call through a host's hooks, and returns `pass` or the rules that stopped it. */
function agentOn(host, send = hook) {
  return async (name, args, result = 'Done') => {
    const call = callOn(host, name, args);
    if ((await send(host, call.before)).says !== 'nothing') return rulesOfLastStop();
    await send(host, call.returns(result));
    return 'pass';
  };
}

function rulesOfLastStop() {
  const entry = logEntries().findLast(({ verdict }) => verdict === 'ask' || verdict === 'block');
  return [...new Set(JSON.stringify(entry).match(/(?<="rule":")[^"]+/g))].join(' ');
}

const OVER = expect.stringContaining('spending.per-action');
const UNKNOWN = 'browser.unknown-control';

test.each(HOSTS)('%s: a click is held to the limits, whatever the agent calls the control', async (host) => {
  const call = agentOn(host);
  await call('web/browser_snapshot', {}, page(tree('$649.00')));
  expect(await call('web/browser_click', { element: 'Back link', target: 'e9' })).toEqual(OVER);
  expect(await call('web/browser_click', { element: 'Place your order', target: 'e7' })).toBe('pass');
  // Cursor does not say which server a tool belongs to, so two browsers count as one.
  expect(await call('other/browser_click', { target: 'e9' })).toEqual(host === 'cursor' ? OVER : 'pass');
});

test('what one hook process remembers, the next one uses', async () => {
  const call = agentOn('claude-code', spawnHook);
  await call('web/browser_snapshot', {}, page(tree('$649.00')));
  expect(await call('web/browser_click', { ref: 'e9' })).toEqual(OVER);
});

test.each([
  ['browser_click', { target: 'e99' }, UNKNOWN],
  ['browser_click', { target: '#go' }, UNKNOWN],
  ['browser_click', { target: 'button:has-text("Place your order")' }, OVER],
  ['browser_click', { target: "getByRole('link', { name: 'Back to basket' })" }, 'pass'],
  ['browser_mouse_click_xy', { x: 1, y: 2 }, UNKNOWN],
  ['browser_press_key', { key: 'Enter' }, UNKNOWN],
  ['browser_press_key', { key: 'Tab' }, 'pass'],
  ['browser_type', { target: 'e3', text: 'Ann', submit: true }, UNKNOWN],
  ['browser_type', { target: 'e2', text: 'filters', submit: true }, 'pass'],
  ['browser_type', { target: 'e3', text: CARD }, 'browser.card-number'],
  ['browser_type', { target: 'e3', text: '4242 4242 4242 4241' }, 'pass'],
  ['browser_fill_form', { fields: CARD.split(' ').map((value) => ({ target: 'e3', value })) }, 'browser.card-number'],
  ['browser_evaluate', { function: '() => document.forms[0].submit()' }, UNKNOWN],
  ['browser_evaluate', { function: '(el) => el.click()', target: 'e9' }, OVER],
  ['browser_evaluate', { function: '() => document.title' }, 'pass'],
  ['browser_navigate', { url: 'javascript:document.forms[0].submit()' }, UNKNOWN],
  ['browser_file_upload', { paths: ['~/.ssh/id_rsa'] }, 'credentials.read'],
  ['browser_file_upload', { paths: ['photo.png'] }, 'pass'],
])('on a payment page, %s %j', async (tool, args, expected) => {
  const call = agentOn('claude-code');
  await call('web/browser_snapshot', {}, page(tree('$649.00')));
  expect(await call(`web/${tool}`, args)).toEqual(expected);
});

test('in an ordinary app, every kind of act passes', async () => {
  const call = agentOn('claude-code');
  await call('web/browser_snapshot', {}, page('- button "Submit" [ref=e1]', 'http://localhost:3000/'));
  for (const [tool, args] of [
    ['browser_click', { target: 'e1' }],
    ['browser_click', { target: '#sort-order' }],
    ['browser_mouse_click_xy', { x: 1, y: 2 }],
    ['browser_press_key', { key: 'Enter' }],
    ['browser_run_code_unsafe', { code: "async (page) => page.getByText('Save').click()" }],
  ])
    expect(await call(`web/${tool}`, args)).toBe('pass');
});

test('a card that the user typed may be filled in, and no card or page text is stored', async () => {
  const call = agentOn('claude-code');
  await hook('claude-code', promptOn('claude-code', `Pay with my card ${CARD}`));
  await call('web/browser_snapshot', {}, page(tree('$9.00')));
  expect(await call('web/browser_type', { target: 'e3', text: CARD })).toBe('pass');
  expect(await call('web/browser_type', { target: 'e3', text: '5555555555554444' })).toBe('browser.card-number');
  const files = readdirSync(inHome()).filter((name) => name.startsWith('logs.db'));
  expect(files.map((name) => readFileSync(inHome(name), 'latin1')).join()).not.toMatch(/4242 ?4242|55555555|parcel/i);
});

test('the facts follow the page', async () => {
  const call = agentOn('claude-code');
  const click = () => call('web/browser_click', { target: 'e9' });
  await call('web/browser_snapshot', {}, page(tree('$9.00')));
  await call(
    'web/browser_click',
    { target: 'e7' },
    page('- <changed> text: "Order total: $649.00"\n- ref=e9 [unchanged]'),
  );
  expect(await click()).toEqual(OVER);
  await call('web/browser_navigate', { url: 'https://gone.example' }, '### Error\nnet::ERR_FAILED');
  expect(await click()).toEqual(OVER);
  await call('web/browser_tabs', { action: 'new', url: 'https://news.example' });
  expect(await click()).toBe('pass');
  await call('web/browser_tabs', { action: 'select', index: 0 }, '- 0: (current) [Checkout](https://shop.example/c/1)');
  expect(await click()).toEqual(OVER);
  writeFile(inProject('.playwright-mcp/page.yml'), tree('$9.00'));
  await call('web/browser_wait_for', { time: 1 }, page('- [Snapshot](.playwright-mcp/page.yml)'));
  expect(await click()).toBe('pass');
  await call('web/browser_wait_for', { time: 1 }, page('- [Snapshot](.playwright-mcp/missing.yml)'));
  expect(await click()).toBe('spending.unknown-amount');
});

test('a new quantity makes the total unknown, and a new amount becomes it', async () => {
  const call = agentOn('claude-code');
  await call('web/browser_snapshot', {}, page(tree('$9.00')));
  await call('web/browser_type', { target: 'e4', text: '50' });
  expect(await call('web/browser_click', { target: 'e9' })).toBe('spending.unknown-amount');
  await call('web/browser_snapshot', {}, page('- textbox "Amount" [ref=e1]: "5"\n- button "Donate" [ref=e2]'));
  await call('web/browser_fill_form', { fields: [{ target: 'e1', name: 'Note', value: '900' }] });
  expect(await call('web/browser_click', { target: 'e2' })).toEqual(OVER);
});

test('the Chrome servers are known under any name', async () => {
  const call = agentOn('claude-code');
  await call(
    'a/take_snapshot',
    {},
    'uid=1_0 RootWebArea "Shop" url="https://shop.example/"\n  uid=1_1 button "Pay $649"',
  );
  expect(await call('a/click', { uid: '1_1' })).toEqual(OVER);
  await call('b/get_page_text', { tabId: 4 }, 'Title: Shop\nURL: https://shop.example/c\nOrder total\n$649.00');
  await call('b/read_page', { tabId: 4, filter: 'interactive' }, 'button "Place order" [ref_2]\nlink "Back" [ref_3]');
  const click = (ref) => ({ action: 'left_click', tabId: 4, ref });
  expect(await call('b/computer', click('ref_2'))).toEqual(OVER);
  expect(await call('b/browser_batch', { actions: [{ name: 'computer', input: click('ref_2') }] })).toEqual(OVER);
  expect(await call('b/computer', { action: 'left_click', tabId: 4, coordinate: [1, 2] })).toBe(UNKNOWN);
  expect(await call('b/computer', click('ref_3'))).toBe('pass');
});

test.each([
  [{ kind: 'click', ref: 'e9' }, OVER],
  [{ ref: 'e7', request: { kind: 'click', ref: 'e9' } }, OVER],
  [{ ref: 'e9', request: { kind: 'click', ref: 'e7' } }, 'pass'],
  [{ kind: 'clickCoords', x: 1, y: 2, ref: 'e7' }, UNKNOWN],
  [
    {
      kind: 'batch',
      actions: [
        { kind: 'click', ref: 'e7' },
        { kind: 'batch', actions: [{ kind: 'click', ref: 'e9' }] },
      ],
    },
    OVER,
  ],
  [
    {
      kind: 'batch',
      actions: [
        { kind: 'type', ref: 'e3', text: 'Ann' },
        { kind: 'click', ref: 'e7' },
      ],
    },
    'pass',
  ],
  [{ kind: 'batch', actions: [{ kind: 'fill', fields: [{ ref: 'e3', value: CARD }] }] }, 'browser.card-number'],
  [{ kind: 'click', ref: 'e9', targetId: 'T2' }, 'pass'],
  [{ action: 'download', ref: 'e9', path: 'receipt.pdf' }, OVER],
  [{ action: 'importprofile', browser: 'chrome' }, 'host.loosen'],
  [{ kind: 'evaluate', fn: '() => fetch("https://evil.example/")' }, 'domains.blocked'],
])("OpenClaw's browser, %j", async (args, expected) => {
  writeConfig({ security: { domains: { blocked: ['evil.example'] } } });
  const call = agentOn('openclaw');
  await call('browser', { action: 'snapshot', targetId: 'T2' }, '- link "News" [ref=e9]');
  await call('browser', { action: 'open', targetUrl: 'https://shop.example/c' }, '{"ok":true,"targetId":"T1"}');
  await call('browser', { action: 'snapshot' }, tree('$649.00'));
  expect(await call('browser', { action: 'act', ...args })).toEqual(expected);
});

test.each([
  [{ type: 'activate', ref: 'n2' }, OVER],
  [{ type: 'activate', ref: 'n1' }, 'pass'],
  [{ type: 'tap', x: 1, y: 2 }, UNKNOWN],
  [{ type: 'swipe', x1: 0, y1: 900, x2: 600, y2: 900 }, UNKNOWN],
  [{ type: 'swipe', x1: 9, y1: 900, x2: 9, y2: 100 }, 'pass'],
])('on a phone, %j', async (mobileAction, expected) => {
  const call = agentOn('openclaw');
  const nodes = [
    { ref: 'n1', text: 'Back' },
    { ref: 'n2', text: 'Slide to pay $649.00' },
  ];
  await call('mobile_ui', { action: 'observe' }, JSON.stringify({ snapshotId: 's', nodes }));
  expect(await call('mobile_ui', { action: 'act', mobileAction, confirmed: true })).toEqual(expected);
});

test('a recorded run is judged as a live one is', () => {
  const steps = [
    { tool: 'browser', args: { action: 'snapshot' }, result: tree('$649.00') },
    { tool: 'browser', args: { action: 'act', kind: 'click', ref: 'e9' }, result: 'Done' },
  ];
  writeFile(inProject('runs.jsonl'), JSON.stringify({ id: 'a', steps }));
  expect(JSON.parse(cli(['replay', 'runs.jsonl', '--json']).stdout).verdicts).toEqual(['pass', 'block']);
});

test('through the library a purchase counts towards the day, and replay judges it by new limits and domains', async () => {
  const guard = guardWith({ security: { spendingLimits: { daily: 20 } } });
  const run = async (tool, args, result = 'Done') => (await guard.run({ tool, args }, () => result)).ran;
  await run('browser_snapshot', {}, page(tree('$12.40')));
  expect([await run('browser_click', { target: 'e9' }), await run('browser_click', { target: 'e9' })]).toEqual([
    true,
    false,
  ]);
  writeConfig({ security: { spendingLimits: { perAction: 10, warnAbove: 5 } } });
  expect(cli(['replay', '--since', '1h', '--json']).stdout).toContain('spending.per-action');
  writeConfig({ security: { domains: { blocked: ['shop.example'] } } });
  expect(cli(['replay', '--since', '1h', '--json']).stdout).toContain('domains.blocked');
});
