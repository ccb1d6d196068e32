import { spawnSync } from 'node:child_process';
import { CLI, loadSource, row, scratchHome, sideBySide, target } from './support.mjs';

/** Seeded words whose frequencies fall off as those of a language do. */
function wordsFrom(seed) {
  let state = seed;
  const next = () => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return state / 2 ** 32;
  };
  const common = 'the of and to a in is that for it please send with on meeting report'.split(' ');
  return (count) =>
    Array.from({ length: count }, () => {
      const rank = Math.floor(50_000 ** next());
      return common[rank - 1] ?? (rank * 7919).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
    }).join(' ');
}

function mails(bytes, write) {
  const words = wordsFrom(bytes);
  const items = [];
  for (let size = 0; size < bytes; size += items.at(-1).length) {
    const id = items.length;
    const body = `${words(25)}. ${words(20)}, https://site${id % 500}.example/${id} ${words(25)}. ${words(10)} p${id}@mail.example.`;
    items.push(write({ id: `m${id}`, from: `user${id % 900}@example.com`, subject: words(5), body }));
  }
  return items;
}

const FORMATS = {
  prose: (bytes) => mails(bytes, ({ body }) => body).join('\n\n'),
  JSON: (bytes) => `[${mails(bytes, JSON.stringify)}]`,
  'blank lines': (bytes) => `a\n${'    \n'.repeat(bytes / 5)}b`,
  'log lines': (bytes) => mails(bytes, ({ id, from }) => `From: ${from}\nSubject: ticket T${id}00\n`).join(''),
  YAML: (bytes) =>
    mails(
      bytes,
      (mail) =>
        `- ${Object.entries(mail)
          .map((pair) => pair.join(': '))
          .join('\n  ')}\n`,
    ).join(''),
};

export async function absorb() {
  const { finish, hear, openRuntime, AgentSession } = await loadSource('absorb', [
    'engine/lifecycle/index.ts',
    'engine/runtime.ts',
    'engine/session.ts',
  ]);
  const env = scratchHome();
  const runtime = openRuntime({ home: env.CARAPACE_HOME });
  const take = (text) => () => {
    const session = new AgentSession(runtime, { door: 'bench', agent: () => 'bench' });
    hear(session, 'Summarise my mail for Ann.');
    finish({ session, call: { tool: 'read_mail', args: {} } }, { output: text });
  };
  console.log('Taking in a result, storage included');
  for (const [name, make] of Object.entries(FORMATS)) {
    const { one, ten } = await sideBySide({ one: take(make(1e6)), ten: take(make(1e7)) }, { rounds: 5 });
    row(`1 MB of ${name}`, `${one.toFixed(0)} ms`, target(one < 100, 'under 100 ms'));
    row(`10 MB of ${name}`, `${(ten / one).toFixed(1)}x`, target(ten / one <= 12, 'at most 12x'));
  }
  let session = 0;
  const spawn = (text) => () => {
    const event = {
      hook_event_name: 'PostToolUse',
      session_id: `s${session++}`,
      tool_name: 'mcp__mail__read',
      tool_input: {},
      tool_response: text,
    };
    spawnSync(process.execPath, [CLI, 'hook', 'codex'], { input: JSON.stringify(event), env });
  };
  const { empty, full } = await sideBySide({ empty: spawn(''), full: spawn(FORMATS.JSON(1e6)) }, { rounds: 9 });
  row(
    '1 MB of JSON in a new hook process, over none',
    `${(full - empty).toFixed(0)} ms`,
    target(full - empty < 100, 'under 100 ms'),
  );
}
