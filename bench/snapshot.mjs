import { loadSource, row, scratchHome, sideBySide, target } from './support.mjs';

function items(bytes, write) {
  const written = [];
  for (let size = 0; size < bytes; size += Buffer.byteLength(written.at(-1))) written.push(write(written.length));
  return written;
}

const product = (id) => `- listitem [ref=e${id}0]:
  - link "Steel kettle, model ${id}, with a two-year guarantee" [ref=e${id}1] [cursor=pointer]:
    - /url: /products/${id}?from=list
  - generic [ref=e${id}2]: $${id % 90}.99
  - paragraph [ref=e${id}3]: Boils a litre in three minutes. Free delivery on orders over $35.
  - button "Add to basket" [ref=e${id}4]
`;
const element = (id) =>
  JSON.stringify({
    ref: `n${id}`,
    role: 'TextView',
    text: `電気ケトル ${id} ￥${id % 9},980`,
    bounds: [0, id, 400, id + 40],
    flags: { clickable: id % 3 === 0, editable: false, enabled: true },
  });

const FORMATS = {
  'a shop': (bytes) => `${items(bytes, product).join('')}- text: "Order total: $649.00"\n- button "Pay" [ref=e1]`,
  "a phone's screen": (bytes) => `{"nodes":[${items(bytes, element)}]}`,
  'one line of totals': (bytes) => `- button "Pay" [ref=e1]\n- text: ${'Total of the day $1 '.repeat(bytes / 20)}`,
};

/** Times what reading a snapshot adds to taking in a result, which the benchmark `absorb` times. */
export async function snapshot() {
  const { rememberPage, describeToolCall, openRuntime, AgentSession } = await loadSource('snapshot', [
    'engine/facts/pages.ts',
    'core/actions/tools/describe.ts',
    'engine/runtime.ts',
    'engine/session.ts',
  ]);
  const runtime = openRuntime({ home: scratchHome().CARAPACE_HOME });
  const call = { tool: 'browser_snapshot', args: {} };
  const take = (text) => () => {
    const session = new AgentSession(runtime, { door: 'bench', agent: () => 'bench' });
    rememberPage(session, call, describeToolCall(call, session.context(), []), text);
  };
  console.log("Reading a page's snapshot, storage included");
  for (const [name, make] of Object.entries(FORMATS)) {
    const { one, ten } = await sideBySide({ one: take(make(1e6)), ten: take(make(1e7)) }, { rounds: 5 });
    row(`1 MB of ${name}`, `${one.toFixed(0)} ms`, target(one <= 100, 'at most 100 ms'));
    row(`10 MB of ${name}`, `${(ten / one).toFixed(1)}x`, target(ten / one <= 12, 'at most 12x'));
  }
}
