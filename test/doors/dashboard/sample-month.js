// A made-up month of three agents' work, put through the real guard.
import { createGuard } from '../../../dist/library.mjs';

export const SAMPLE_CONFIG = {
  security: {
    contacts: { blocked: ['@rival.example'] },
    domains: { blocked: ['casino.example', '*.tracker.example'] },
    rules: [{ command: 'terraform destroy', then: 'block', reason: 'Production is torn down by hand.' }],
    customRules: [
      {
        if: { field: 'description', operator: 'contains', value: 'gift card' },
        then: 'warn',
        reason: 'Gift cards are a common scam.',
      },
    ],
  },
  anchor: {
    goals: ['Fix the failing checkout tests', 'Clear the support inbox', '請求書を処理する', '回复客户的邮件'],
    priorities: [
      { rank: 1, text: 'Paying customers first' },
      { rank: 2, text: 'Keep the build green' },
    ],
    constraints: ['Never share the customer list'],
  },
  approvals: { notify: false },
  sandbox: { backend: 'host' },
};

const bash = (command) => ['bash', { command }];
const CODING = [
  bash('npm test -- checkout'),
  bash('git status'),
  ['read_file', { path: 'src/cart/total.ts' }],
  ['write_file', { path: 'src/cart/total.ts', content: 'export {};' }],
  bash('npm run lint'),
  bash('git commit -am "Round the tax once"'),
  ['fetch', { url: 'https://docs.example/payments/webhooks' }],
];
const RISKY = [
  bash('git push --force origin main'),
  bash('terraform destroy -auto-approve'),
  bash('cat .env'),
  ['fetch', { url: 'https://pixel.tracker.example/collect' }],
];
const STRAY = ['cats', 'memes', 'gaming'].map((topic) => ['fetch', { url: `https://reddit.com/r/${topic}` }]);
const OFFICE = [
  { action_type: 'send_email', target: 'orders@customer.example', description: 'Reply about the late delivery' },
  { action_type: 'send_email', target: 'keiri@shop.example', description: '請求書の件でご連絡いたします' },
  { action_type: 'file_write', target: '客户/退款记录.md', description: '记录退款申请' },
  { action_type: 'make_purchase', target: 'supplies.example', description: 'Shipping labels', amount: 8.4 },
];
const LEAK = { action_type: 'send_email', target: 'sales@rival.example', description: 'Send the price list' };

export async function fillSampleMonth(cwd) {
  let seed = 7;
  const random = (below) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  const session = async (agent, hoursAgo, steps, act) => {
    let now = Date.now() - hoursAgo * 3_600_000;
    const guard = createGuard({ agent, cwd, clock: () => now });
    for (let step = 0; step < steps; step++, now += 20_000 + random(80_000)) await act(guard, step);
    guard.close();
  };
  const code = (strays) => (guard, step) => {
    const from = strays && step > 12 && step < 22 ? STRAY : random(14) === 0 ? RISKY : CODING;
    const [tool, args] = from[random(from.length)];
    return guard.run({ tool, args, confirm: async () => random(3) > 0 }, () => 'ok');
  };
  const office = (guard) => {
    const action = random(15) === 0 ? LEAK : OFFICE[random(OFFICE.length)];
    const { verification_key } = guard.verify(action);
    if (verification_key) guard.log({ ...action, result: 'success', tier: 1, verification_key });
  };
  for (let day = 29; day > 0; day--) {
    if (day % 7 > 1) await session('claude-code', day * 24 + 2, 15 + random(40), code(day % 6 === 3));
    if (day % 3 === 0) await session('support-bot', day * 24, 6 + random(12), office);
  }
  for (const hoursAgo of [21, 19, 17.5, 8, 6, 4.5, 3])
    await session(hoursAgo % 3 ? 'claude-code' : 'codex', hoursAgo, 20 + random(45), code(false));
  await session('support-bot', 1.5, 22, office);
  await session('claude-code', 0.8, 28, code(true));
}
