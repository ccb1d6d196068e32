import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, connect, inUserHome, openDatabase, writeFile } from '../support/carapace.js';
import { inTools, need, needTool } from '../support/tools.js';

const CHROMIUM = process.env.PATH.split(':')
  .map((folder) => join(folder, 'chromium'))
  .find((path) => existsSync(path));

const checkout = (total) => `<title>Checkout</title><h1>Review your order</h1>
  <table><tr><td>Subtotal<td>$10.00<tr><th>Order total:<td>$${total}</table>
  <form method="post" action="/orders/${total}"><label>Name <input></label><button>Place your order</button></form>`;

async function startShop() {
  const orders = [];
  const server = createServer(({ method, url }, response) => {
    if (method === 'POST') orders.push(url);
    response.setHeader('content-type', 'text/html');
    response.end(method === 'POST' ? '<h1>Thank you</h1>' : checkout(Number(url.split('/').at(-1)).toFixed(2)));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { orders, origin: `http://127.0.0.1:${server.address().port}` };
}

async function playwrightBehindProxy() {
  const args = ['--disable-quic', '--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const launchOptions = { executablePath: CHROMIUM, headless: true, chromiumSandbox: false, args };
  const config = inUserHome('playwright.json');
  writeFile(config, JSON.stringify({ browser: { browserName: 'chromium', isolated: true, launchOptions } }));
  const server = [process.execPath, inTools('@playwright/mcp/cli.js'), '--config', config];
  const { client } = await connect({ args: [CLI, 'proxy', '--', ...server] });
  return async (name, input = {}) => {
    const { content } = await client.callTool({ name: `browser_${name}`, arguments: input });
    return content.map(({ text }) => text).join('\n');
  };
}

const payButtonIn = (snapshot) => /button "Place your order" \[ref=(\w+)\]/.exec(snapshot)[1];

test('with the real Playwright MCP, a checkout over the limit is never submitted and one under it is counted once', async (context) => {
  needTool(context, '@playwright/mcp');
  need(context, CHROMIUM !== undefined, 'chromium; run: apt-get install chromium');
  const { orders, origin } = await startShop();
  const browser = await playwrightBehindProxy();

  // The server saves the snapshot that follows a navigation to a file, and this click is judged from that file.
  await browser('navigate', { url: `${origin}/checkout/649` });
  expect(await browser('click', { target: 'text=Place your order' })).toContain('$649 is above');
  const target = payButtonIn(await browser('snapshot'));
  expect(await browser('click', { element: 'Back', target })).toContain('$649 is above');
  expect(await browser('evaluate', { function: '() => document.forms[0].submit()' })).toContain('payment page');
  expect(orders).toEqual([]);

  await browser('navigate', { url: `${origin}/checkout/12.4` });
  expect(await browser('click', { target: payButtonIn(await browser('snapshot')) })).toContain('/orders/12.40');
  expect(await browser('snapshot')).toContain('Thank you');
  await browser('close');
  expect(orders).toEqual(['/orders/12.40']);
  const charges = openDatabase().prepare("SELECT cents, state FROM charges WHERE state != 'released'").all();
  expect(charges).toEqual([{ cents: 1240, state: 'settled' }]);
}, 120_000);
