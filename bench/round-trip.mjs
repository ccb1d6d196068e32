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

export async function roundTrip() {
  const env = scratchHome(CONFIG);
  const empty = await connect([join(import.meta.dirname, 'empty-server.mjs')], env);
  const guard = await connect([CLI, 'mcp'], env);
  const verify = async (args) => {
    const { structuredContent } = await guard.client.callTool({ name: 'carapace_verify', arguments: args });
    if (!structuredContent.verification_key) throw new Error(`Not recorded: ${structuredContent.reason}`);
  };
  const email = (n) => ({
    action_type: 'send_email',
    target: `person${n}@example.com`,
    description: 'Send the weekly update',
  });
  const times = await sideBySide(
    {
      empty: (n) => empty.client.callTool({ name: 'empty', arguments: email(n) }),
      email: (n) => verify(email(n)),
      purchase: (n) =>
        verify({ action_type: 'make_purchase', target: 'shop.example', description: `Order ${n}`, amount: 5 }),
    },
    { rounds: 50, run: 100, warmUp: 5 },
  );
  const megabytes = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(guard.pid)])) / 1024;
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
  row('resident memory after 11,000 calls', `${megabytes.toFixed(0)} MB`, target(megabytes < 120, '120 MB'));
}
