import { execFileSync } from 'node:child_process';
import { connectedHome } from './hook.mjs';
import { fillLog } from './large-log.mjs';
import { CLI, connect, row, sideBySide, target } from './support.mjs';

const MOST = 1.3;
const many = (entryOf) => Array.from({ length: 10_000 }, (_, n) => entryOf(n));
const FETCH = 'curl -s https://docs.example/guide | head -20';

export async function scale() {
  const connected = {
    empty: await connectedHome(),
    '1,000,000 actions': await connectedHome(),
    '10,000 contacts': await connectedHome({
      security: { contacts: { blocked: many((n) => `spammer${n}@mail-${n % 97}.example`) } },
    }),
    '10,000 domains': await connectedHome({
      security: { domains: { blocked: many((n) => `ads-${n}.tracker-${n % 97}.example`) } },
    }),
    '10,000 commands': await connectedHome({ security: { commands: { blocked: many((n) => `tool-${n} run`) } } }),
  };
  const homes = Object.fromEntries(Object.entries(connected).map(([name, { env }]) => [name, env]));
  const hookCall = (name, tool_name, inputOf) => (n) =>
    connected[name].send('PreToolUse', { tool_name, tool_input: inputOf(n), tool_use_id: `${tool_name}${n}` });
  await fillLog(homes['1,000,000 actions'], 1_000_000);
  const each = (taskOf) => Object.fromEntries(Object.entries(homes).map(([name, env]) => [name, taskOf(env, name)]));
  const report = (label, times) => {
    for (const [name, ms] of Object.entries(times).slice(1))
      row(
        `${label}, ${name}`,
        `${(ms / times.empty).toFixed(2)}x`,
        target(ms <= MOST * times.empty, `${MOST}x of ${times.empty.toFixed(2)} ms`),
      );
  };
  console.log('Against the same call in an empty home');
  const spawned = { rounds: 40, warmUp: 4 };
  report(
    'Hook, a fetch',
    await sideBySide(
      each((_env, name) => hookCall(name, 'Bash', () => ({ command: FETCH }))),
      spawned,
    ),
  );
  report(
    'Hook, a mail',
    await sideBySide(
      each((_env, name) => hookCall(name, 'mcp__mail__send_email', (n) => ({ to: `person${n}@good.example` }))),
      spawned,
    ),
  );
  report(
    'carapace status',
    await sideBySide(
      each((env) => () => execFileSync(process.execPath, [CLI, 'status'], { env })),
      { rounds: 20 },
    ),
  );

  const servers = {};
  for (const [name, env] of Object.entries(homes)) servers[name] = (await connect([CLI, 'mcp'], env)).client;
  const called = (tool, argsOf) =>
    each((_env, name) => (n) => servers[name].callTool({ name: `carapace_${tool}`, arguments: argsOf(n) }));
  const served = { rounds: 20, run: 100, warmUp: 5 };
  const ACTIONS = [
    (n) => ({ action_type: 'send_email', target: `person${n}@example.com` }),
    (n) => ({ action_type: 'shell_command', target: `curl -s https://docs.example/${n}` }),
  ];
  for (const [index, label] of ['Verify, a mail', 'Verify, a fetch'].entries())
    report(
      label,
      await sideBySide(
        called('verify', (n) => ({ ...ACTIONS[index](n), description: 'Routine' })),
        served,
      ),
    );
  report(
    'carapace_status',
    await sideBySide(
      called('status', () => ({})),
      served,
    ),
  );
  await Promise.all(Object.values(servers).map((client) => client.close()));
  for (const home of Object.values(connected)) home.end();
}
