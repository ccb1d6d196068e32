import { join } from 'node:path';
import { CLI, connect, row, scratchHome, sideBySide, target } from './support.mjs';

const SERVER = join(import.meta.dirname, 'proxy-server.mjs');

const CALLS = {
  'a read that returns 1 kB of mail': (n) => ({ name: 'read_email', arguments: { id: n } }),
  'an email sent after those reads': (n) => ({
    name: 'send_email',
    arguments: { to: `person${n}@example.com`, subject: 'Update', body: 'Here is the weekly update.' },
  }),
};

export async function proxy() {
  const env = scratchHome({
    security: { contacts: { blocked: ['eve@bad.example'] }, domains: { blocked: ['bad.example'] } },
  });
  const direct = await connect([SERVER], env);
  const proxied = await connect([CLI, 'proxy', '--', process.execPath, SERVER], env);
  console.log('What the proxy adds to a tools/call on stdio, median of 2,000 calls each');
  for (const [label, callOf] of Object.entries(CALLS)) {
    const through =
      ({ client }) =>
      async (n) => {
        const { isError, content } = await client.callTool(callOf(n));
        if (isError) throw new Error(`Stopped: ${content[0].text}`);
      };
    const times = await sideBySide(
      { direct: through(direct), proxied: through(proxied) },
      { rounds: 40, run: 50, warmUp: 4 },
    );
    const added = times.proxied - times.direct;
    row(
      label,
      `+${added.toFixed(2)} ms`,
      `${(added / times.direct).toFixed(1)}x the direct ${times.direct.toFixed(2)} ms, ${target(added <= 3 * times.direct, '3x')}`,
    );
  }
  await Promise.all([direct.client.close(), proxied.client.close()]);
}
