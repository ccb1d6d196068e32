import { expect, test } from 'vitest';
import { plain, priceIn } from '../../../src/core/pages/amounts.ts';
import { factsOf, MAX_CONTROLS } from '../../../src/core/pages/facts.ts';
import { readResult } from '../../../src/core/pages/results.ts';

/** Writes a page in brief: `# heading`, `[button]`, `<link>`, `{field=value}`, `(radio)` and text, with `|` between. */
function snapshot(page) {
  const ROLES = { '#': 'heading', '[': 'button', '<': 'link', '{': 'textbox', '(': 'radio' };
  return page.split(' | ').map((piece, index) => {
    const role = ROLES[piece[0]];
    if (!role) return `- generic [ref=e${index}]: ${JSON.stringify(piece)}`;
    const [name, value] = (role === 'heading' ? piece.slice(2) : piece.slice(1, -1)).split('=');
    return `- ${role} ${JSON.stringify(name)} [ref=e${index}]${value ? `: "${value}"` : ''}`;
  });
}

function clickOn(output, ref) {
  const { controls, total, isPayment } = factsOf(readResult(output).nodes);
  const use = new Map(controls).get(ref) ?? (isPayment ? 'unclear' : 'harmless');
  const price = use === 'total' ? total : use;
  return typeof price === 'object' ? `${price.amount} ${price.currency ?? ''}`.trim() : (price ?? 'no total');
}

const clickOnLast = (page) => clickOn(snapshot(page).join('\n'), `e${page.split(' | ').length - 1}`);

test.each([
  [
    'Subtotal: $600.00 | Total savings: $900.00 | Total before tax: $610.00 | Order total: $649.00 | [Place your order]',
    '649 $',
  ],
  ['Total | $1,299.50 | [Complete purchase]', '1299.5 $'],
  ['Total | USD | $84.00 | [Pay now]', '84 $'],
  ['Total (3 items) | $ | 84 | 50 | [Submit order]', '84.5 $'],
  ['Total: $120.00 $90.00 | [Confirm and pay]', '90 $'],
  ['Total: was $120.00, now $90.00 | [Confirm order]', '90 $'],
  ['Total $108.00 including $8.00 tax | [Pay]', '108 $'],
  ['Order total $220.00 | Gift card -$200.00 | Amount due $20.00 | [Place order]', '20 $'],
  ['# Checkout | # Your recent orders | Order total $900.00 | # Summary | Order total $15.00 | [Place order]', '15 $'],
  ['Your last order total: $900.00 | Total: $15.00 | [Place order]', '15 $'],
  ['Total | 1.234,56 € | [Order with obligation to pay]', '1234.56 EUR'],
  ['Total to pay: £45 | [Pay securely]', '45 GBP'],
  ['Total: $30.00 CAD | [Place order]', '30 CAD'],
  ['# Checkout | Pad thai | [Place delivery order • $31.20]', '31.2 $'],
  ['2 tickets | Total $240.00 | [Buy tickets]', '240 $'],
  ['# Review your trip | Trip total | $812.40 | [Book now]', '812.4 $'],
  ['Total price $420 | [Complete booking]', '420 $'],
  ['# Support us | [Donate $250]', '250 $'],
  ['# Support us | {Donation amount=75} | [Donate]', '75'],
  ['# Support us | {Amount} | [Donate now]', 'no total'],
  ['Pro | $20/month | [Subscribe]', '20 $'],
  ['Pro | [Upgrade for $199/year]', '199 $'],
  ['Due today | $0.00 | {Card number} | [Start free trial]', '0 $'],
  ['Your Visa ending in 1111 will be charged $480.00 | [Confirm]', '480 $'],
  ['# Review transfer | To | Savings club | Amount | $2,500.00 | Available balance $9,000.00 | [Confirm]', '2500 $'],
  ['# Send money | {Amount (EUR)=300} | [Send]', '300 EUR'],
  ['Amount: $900.00 | [Confirm transfer]', '900 $'],
  ['# Checkout | Total: $70.00 | [Submit]', '70 $'],
  [
    '# Kettle | List price: $59.99 | $39.99 | $5.99 delivery | Free shipping over $35 | [Add to cart] | [Buy now]',
    '39.99 $',
  ],
  ['Kindle price: $9.99 | [Buy now with 1-Click]', '9.99 $'],
  ['Film | [Rent HD $3.99]', '3.99 $'],
  ['# Checkout | Subtotal $12.00 | Total: calculated at next step | Shipping $4.00 | [Place order]', 'no total'],
  ['Filters | $4.00 | [Place order]', 'no total'],
  ['Total $310 | [Finish and pay]', '310 $'],
  ['Total $310 | [Confirm]', '310 $'],
  ['Payment amount: $310.00 | [Schedule payment]', '310 $'],
  ['合计 ¥310 | [微信支付 ¥310]', '310 CNY'],
  ['Total: $55.00 | <Place order>', '55 $'],
  ['Total: $55.00 | [Proceed to checkout] | [PayPal]', '55 $'],
  ['商品の小計: ￥11,000 | 割引合計: ￥20,000 | ご請求額: ￥12,800 | [注文を確定する]', '12800 JPY'],
  ['合計（税込） | 3,980 | 円 | [購入する]', '3980 JPY'],
  ['# 振込内容の確認 | 振込金額 | 5万円 | [実行]', '50000 JPY'],
  ['お支払い金額 ２４，０００円 | [この内容で予約する]', '24000 JPY'],
  ['商品总价 ¥399.00 | 优惠合计 ¥100.00 | 实付款：¥299.00 | [提交订单]', '299 CNY'],
  ['共2件，合计：58.5元 | [立即支付]', '58.5 CNY'],
  ['原价 ¥199 | ¥129 | [加入购物车] | [立即购买]', '129 CNY'],
  ['應付金額 NT$1,280 | [確認付款]', '1280 TWD'],
  ['Total $70.00 | {Card number} | [Continue]', 'unclear'],
  ['Total $70.00 | {Card number} | [Make it mine]', 'unclear'],
  ['Total $70.00 | [Place order] | []', 'unclear'],
])('the last control of "%s" pays %s', (page, expected) => {
  expect(clickOnLast(page)).toBe(expected);
});

test.each([
  '# Kettle | $390.00 | [Buy now] | [Add to basket]',
  '# Basket | Total $649.00 | [Proceed to checkout]',
  '# Basket | Order total $649.00 | [Checkout • $649.00]',
  '# Checkout | Order total $649.00 | [Continue to payment]',
  '# Checkout | Order total $649.00 | {Address} | [Continue]',
  'Order total $649.00 | [Place order] | (Express delivery $9.99)',
  'Order total $649.00 | [Place order] | (Pay with PayPal)',
  'Order total $649.00 | [Place order] | [Apply]',
  'Order total $649.00 | [Place order] | [Confirm address]',
  'Order total $649.00 | [Place order] | [Change payment method]',
  'Order total $649.00 | [Place order] | Join our newsletter | {Email} | [Subscribe]',
  '# Basket | Total $649.00 | Get offers in your inbox | {Email} | [Subscribe]',
  '# Your orders | Order placed 3 May | Total $649.00 | [Buy it again]',
  '# Your orders | Order total $649.00 | Visa ending in 1111 | [Track package] | [Submit]',
  '# Thank you! | Order total $649.00 | [Write a review]',
  '# Results | <Buy espresso machine $649.00 at Example Shop>',
  '# Help | <Pay your bill>',
  '# An article | The total cost was $4,000 | <Donate>',
  '# A channel | [Subscribe]',
  'Total $310 | [Place order] | [Tip $3]',
  'Total $310 | [Place order] | [Send as a gift]',
  '# Coffee | $31 | [Subscribe & Save]',
  '# Basket | Total $80.00 | {Your email} | [Subscribe]',
  '# Invoice 12 | Amount due $900.00 | [Send]',
  '# Hotels | $210 a night | [Reserve]',
  '# Contact us | {Message} | [Submit]',
  '# Expense report | Total $512.00 | [Submit]',
  '# Delete this project? | [Confirm]',
  '# Repository settings | [Transfer]',
  '# Sales | Total revenue $90,000 | [Order by date]',
  '# Orders | Total $90.00 | [Purchase orders]',
  '# カート | 合計 ¥12,800 | [レジに進む]',
  '合計 ¥12,800 | [ご購入手続きへ]',
  '# 注文履歴 | 合計 ¥12,800 | [再度購入]',
  'ご請求額 ¥12,800 | [注文を確定する] | [お支払い方法を変更する]',
  '# お問い合わせ | [送信する]',
  '合计 ¥299 | [去结算(2)]',
  '# 我的订单 | 实付款 ¥299 | [确认收货]',
])('the last control of "%s" pays nothing', (page) => {
  expect(clickOnLast(page)).toBe('harmless');
});

test.each([
  ['$1,234', 1234, '$'],
  ['US$ 5.5', 5.5, 'USD'],
  ['1 234,50 €', 1234.5, 'EUR'],
  ["CHF 1'200.00", 1200, 'CHF'],
  ['₹1,23,456', 123456, 'INR'],
  ['1万2,000円', 12000, 'JPY'],
  ['1.5万元', 15000, '元'],
  ['2 $40.00', 40, '$'],
])('%s is read as a price', (text, amount, currency) => {
  expect(priceIn(plain(text))).toEqual({ amount, currency });
});

const PLAYWRIGHT = `- row [ref=e8]:
  - rowheader "Order total:" [ref=e9]
  - cell [ref=e10]:
    - text: $12
    - superscript [ref=e11]: "40"
- 'button "Pay: \\"now\\" #1" [ref=e21]':
  - generic [ref=e23]: Pay
- link "Back" [ref=e20] [cursor=pointer]:
  - /url: /b`;
const wrapped = (text) =>
  `SECURITY NOTICE: …\n\n<<<EXTERNAL_UNTRUSTED_CONTENT id="1">>>\nSource: Browser\n---\n${text}\n<<<END_EXTERNAL_UNTRUSTED_CONTENT id="1">>>`;
const ARIA_NODES = [
  { ref: 'ax1', role: 'StaticText', name: 'Total $12.40', depth: 1 },
  { ref: 'ax2', role: 'button', name: 'Place order', depth: 1 },
  { ref: 'ax3', role: 'link', name: 'Back', depth: 1 },
];
const PHONE_NODES = [
  { ref: 'n1', role: 'TextView', text: 'Total $12.40', flags: {} },
  { ref: 'n2', role: 'ViewGroup', text: null, flags: { clickable: true } },
  { ref: 'n3', parentRef: 'n2', role: 'TextView', text: 'Place order', flags: {} },
  { ref: 'n4', role: 'ImageButton', contentDescription: 'Back', flags: { clickable: true } },
];

test.each([
  ['Playwright', PLAYWRIGHT, 'e21', 'e20'],
  ['the inside of a button', PLAYWRIGHT, 'e23', 'e9'],
  ["OpenClaw's notice", { content: [{ type: 'text', text: wrapped(PLAYWRIGHT) }] }, 'e21', 'e20'],
  ['JSON', JSON.stringify({ ok: true, snapshot: PLAYWRIGHT }), 'e21', 'e20'],
  ["OpenClaw's aria format", wrapped(JSON.stringify({ nodes: ARIA_NODES }, null, 2)), 'ax2', 'ax3'],
  ["a phone's next screen", JSON.stringify({ outcome: {}, snapshot: { nodes: PHONE_NODES } }), 'n2', 'n4'],
  [
    'Chrome DevTools',
    'uid=1_0 RootWebArea "Shop"\n  uid=1_5 "Order total:"\n  uid=1_6 "$"\n  uid=1_7 StaticText "12"\n  uid=1_8 "40"\n  uid=1_9 button "Pay: "now" #1"\n  uid=1_10 link "Back" url="https://shop.example/b"',
    '1_9',
    '1_10',
  ],
  [
    'Claude in Chrome',
    'generic "Total $12.40" [ref_1]\nbutton "Pay" [ref_2] type="submit"\nlink "Back" [ref_3] href="/"',
    'ref_2',
    'ref_3',
  ],
  [
    "Claude in Chrome's find",
    '- ref_2: button "Pay $12.40" (submit) - pays\n- ref_3: link "Back" - returns',
    'ref_2',
    'ref_3',
  ],
])('a snapshot is read from %s', (_format, output, pays, harmless) => {
  expect([clickOn(output, pays), clickOn(output, harmless)]).toEqual(['12.4 $', 'harmless']);
});

test("a page's text cannot pose as a reference", () => {
  expect(clickOn('- button "Pay $90" [ref=e1]\n- button "Back [ref=e1]"\n- text: Back [ref=e1]', 'e1')).toBe('90 $');
});

test('the facts of a huge page stay small, and no control that pays is forgotten into a pass', () => {
  const page = Array.from({ length: 3000 }, (_, index) => `- button "Buy for $5" [ref=e${index}]`).join('\n');
  expect(factsOf(readResult(page).nodes).controls).toHaveLength(MAX_CONTROLS);
  expect([clickOn(page, 'e1'), clickOn(page, 'e2999')]).toEqual(['5 $', 'unclear']);
});
