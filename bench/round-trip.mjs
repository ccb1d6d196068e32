import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { CLI, connect, row, scratchHome, sideBySide, target } from './support.mjs';

const CONFIG = {
  security: {
    spendingLimits: { daily: 1e9 },
    contacts: { blocked: ['eve@bad.example'] },
    domains: { blocked: ['bad.example'] },
    customRules: [{ if: { field: 'description', operator: 'contains', value: 'password' }, then: 'block' }],
  },
};

const email = (n) => ({
  action_type: 'send_email',
  target: `person${n}@example.com`,
  description: 'Send the weekly update',
});

export async function roundTrip() {
  const env = scratchHome(CONFIG);
  const empty = await connect([join(import.meta.dirname, 'empty-server.mjs')], env);
  const guard = await connect([CLI, 'mcp'], env);
  const verify = async (args) => {
    const { structuredContent } = await guard.client.callTool({ name: 'carapace_verify', arguments: args });
    if (!structuredContent.verification_key) throw new Error(`Not recorded: ${structuredContent.reason}`);
  };
  const times = await sideBySide(
    {
      empty: (n) => empty.client.callTool({ name: 'empty', arguments: email(n) }),
      email: (n) => verify(email(n)),
      purchase: (n) =>
        verify({ action_type: 'make_purchase', target: 'shop.example', description: `Order ${n}`, amount: 5 }),
    },
    { rounds: 50, run: 100, warmUp: 5 },
  );
  await Promise.all([empty.client.close(), guard.client.close()]);

  const against = (ms) => `${(ms / times.empty).toFixed(2)}x`;
  console.log('MCP round trip, median of 5,000 calls each');
  row('an empty tool on the same SDK', `${times.empty.toFixed(3)} ms`);
  row(
    'carapace_verify, an email',
    `${times.email.toFixed(3)} ms`,
    `${against(times.email)}, ${target(times.email <= 2 * times.empty, '2x')}`,
  );
  row('carapace_verify, a purchase (synced to disk)', `${times.purchase.toFixed(3)} ms`, against(times.purchase));
}

export async function serverMemory() {
  const { client, pid } = await connect([CLI, 'mcp'], scratchHome(CONFIG));
  const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;
  const sizes = [];
  for (let calls = 2; calls <= 100_000; calls += 2) {
    const action = email(calls);
    const { verification_key } = await call('carapace_verify', action);
    await call('carapace_log', { ...action, result: 'success', tier: 1, verification_key });
    if (calls % 25_000 === 0)
      sizes.push(Math.round(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024));
  }
  await client.close();
  console.log("The MCP server's resident memory");
  row('after each 25,000 of 100,000 calls', `${sizes.join(', ')} MB`, target(Math.max(...sizes) < 120, '120 MB'));
}
