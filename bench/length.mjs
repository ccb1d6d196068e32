import { loadSource, row, scratchHome, sideBySide, target } from './support.mjs';

/** Each is repeated to make a text. Most have no space, or open something that they never close. */
const SHAPES = {
  prose: 'Please send the report to the team today, and then book a room. ',
  letters: 'a',
  Chinese: '请把这份报告发给团队然后预订会议室',
  JSON: '{"id":12,"name":"x"},',
  base64: 'QUJDREVGR0hJSktMTU5PUA',
  digits: '1234567890',
  'a path': 'ab/cd.',
  'an address': 'a.b@c-',
  spaces: ' ',
  'open markup': '<a <!-- [x](',
};
const SHORT = 50_000;

export async function length() {
  const { finish, hear, openRuntime, AgentSession } = await loadSource('length', [
    'engine/lifecycle/index.ts',
    'engine/runtime.ts',
    'engine/session.ts',
  ]);
  const runtime = openRuntime({ home: scratchHome().CARAPACE_HOME });
  const session = () => new AgentSession(runtime, { door: 'bench', agent: () => 'bench' });
  const ways = {
    prompt: (text) => hear(session(), text),
    result: (text) => finish({ session: session(), call: { tool: 'read_mail', args: {} } }, { output: text }),
  };
  console.log('A text of 500,000 characters, and how many times as long it takes as one of 50,000');
  for (const [way, take] of Object.entries(ways)) {
    for (const [shape, unit] of Object.entries(SHAPES)) {
      const [short, long] = [SHORT, 10 * SHORT].map((size) => `x${unit.repeat(size / unit.length)}x`);
      const times = await sideBySide({ short: () => take(short), long: () => take(long) }, { rounds: 7, warmUp: 2 });
      const ratio = times.long / times.short;
      row(`a ${way} of ${shape}`, `${times.long.toFixed(0)} ms`, `${ratio.toFixed(1)}x, ${target(ratio <= 12, '12x')}`);
    }
  }
}
