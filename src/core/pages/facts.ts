import { amountIn, type Price, plain, priceIn } from './amounts.ts';
import type { PageNode } from './nodes.ts';
import { type Control, type Outline, outlineOf } from './outline.ts';
import { type Line, totalOf } from './totals.ts';
import { FIELDS, NEWSLETTER } from './words.ts';

/** What using a control does. A price is what it pays, and `total` pays the page's total. */
export type Use = Price | 'total' | 'unclear' | 'harmless' | 'search' | 'amount' | 'quantity';

/** All that is remembered of a snapshot. It holds none of the page's text. */
export interface PageFacts {
  readonly isPayment?: boolean | undefined;
  readonly total?: Price | undefined;
  /** By reference. Harmless controls are listed only on a payment page, where an unknown one asks. */
  readonly controls: readonly (readonly [ref: string, use: Use])[];
}

export const MAX_CONTROLS = 1000;
/** How many lines before a control its price may stand. */
const PRICE_REACH = 40;
const PLAN_PRICE_REACH = 10;

interface Reading extends Outline {
  readonly total: Price | undefined;
  readonly isPayment: boolean;
  /** Whether some control plainly pays, which makes it unlikely that a vaguely named one does. */
  readonly hasPayButton: boolean;
  /** Whether a card is asked for or named. */
  readonly takesCard: boolean;
  /** Whether things can be put in a basket here. */
  readonly sellsProducts: boolean;
}

/** Derives the facts from a snapshot. `earlier` is what is known of the page, if the snapshot shows only part of it. */
export function factsOf(nodes: readonly PageNode[], earlier?: PageFacts): PageFacts {
  const page = readPage(outlineOf(nodes), earlier);
  const uses = new Map(earlier?.controls);
  for (const control of page.controls) {
    const use = useOf(control, page);
    // Away from a payment page, a harmless control only matters if it takes the place of an earlier one.
    if (use !== 'harmless' || page.isPayment || earlier) for (const ref of control.refs) uses.set(ref, use);
  }
  const notable: (readonly [string, Use])[] = [];
  uses.forEach((use, ref) => {
    if (use !== 'harmless') notable.push([ref, use]);
  });
  // A control that pays must never pass because it was left out.
  const isPayment = page.isPayment || notable.length > MAX_CONTROLS;
  const harmless = isPayment ? harmlessRefs(page, uses).map((ref) => [ref, 'harmless'] as const) : [];
  const currencyOf = currencyReader(page.lines);
  return {
    isPayment,
    total: page.total && currencyOf(page.total),
    controls: [...notable, ...harmless]
      .slice(0, MAX_CONTROLS)
      .map(([ref, use]) => [ref, typeof use === 'string' ? use : currencyOf(use)]),
  };
}

/** Buttons and fields come first, so that on a long page it is links and text that are left out. */
function harmlessRefs({ controls }: Outline, uses: ReadonlyMap<string, Use>): string[] {
  const refsOf = (kinds: RegExp): string[] =>
    controls
      .filter(({ kind }) => kinds.test(kind))
      .slice(0, MAX_CONTROLS)
      .flatMap(({ refs }) => refs);

  const kept = new Set<string>();
  for (const refs of [refsOf(/button|item|field|choice/), refsOf(/link/), uses.keys()])
    for (const ref of refs) if (kept.size < MAX_CONTROLS && uses.get(ref) === 'harmless') kept.add(ref);
  return [...kept];
}

function readPage(outline: Outline, earlier: PageFacts | undefined): Reading {
  const { lines, controls, hasCheckoutHeading, hasPaymentNotice } = outline;
  const fields = controls.filter(({ kind }) => kind === 'field');
  const buttons = controls.filter(({ kind }) => kind === 'button' || kind === 'item');
  const shown = totalOf(lines);
  const amountFields = fields.filter(({ label }) => FIELDS.amount().test(label));
  const entered = amountFields.map(enteredAmount).find(Boolean);
  const total = (shown && shown.amount >= (entered?.amount ?? 0) ? shown : entered) ?? earlier?.total;
  const hasCardField = fields.some(({ label }) => FIELDS.card().test(label));
  const hasPayButton = buttons.some(({ meaning }) => meaning === 'pays');
  const isBeforeLastStep = controls.some(({ meaning, kind }) => meaning === 'proceeds' && kind !== 'text');
  const asksForSum = total !== undefined || amountFields.length > 0;
  const canCommit = buttons.some((button) => mayCommit(button, lines));
  const canConfirm = buttons.some(({ meaning }) => meaning === 'confirms');
  const looksLikeCheckout =
    (hasCheckoutHeading && (asksForSum || canCommit || canConfirm)) ||
    (hasPaymentNotice && (canCommit || (canConfirm && asksForSum))) ||
    (asksForSum && canCommit) ||
    (shown !== undefined &&
      buttons.some(({ meaning, label }) => meaning === 'confirms' && /confirm|確定|确认|確認/.test(label))) ||
    // An invoice that one writes shows a total due too, with a button to send or approve it.
    (shown?.isOfOrder === true &&
      buttons.some(({ meaning, label }) => meaning === 'confirms' && !/^(?:send|approve)/.test(label)));
  const isPayment =
    hasPayButton ||
    hasCardField ||
    (looksLikeCheckout && (!isBeforeLastStep || canConfirm)) ||
    earlier?.isPayment === true;
  const sellsProducts = buttons.some(({ label }) => /^add to|カートに|加入购物|加入購物/.test(label));
  return { ...outline, total, isPayment, hasPayButton, sellsProducts, takesCard: hasCardField || hasPaymentNotice };
}

/** The currency may be in the field's label, as in "Amount (EUR)". */
function enteredAmount({ label, value = '' }: Control): Price | undefined {
  const entered = amountIn(plain(value));
  const sign = /\(([^()]{1,4})\)/.exec(label)?.[1];
  return entered && { ...entered, currency: entered.currency ?? (sign && priceIn(`1 ${sign}`)?.currency) };
}

function mayCommit({ meaning, label, line, followsEmailField }: Control, lines: readonly Line[]): boolean {
  if (meaning !== 'commits') return false;
  const isSignUp = /^(?:subscribe|購読する|订阅)(?: now)?$/.test(label);
  if (isSignUp && followsEmailField) return false;
  return !isSignUp || !lines.slice(Math.max(0, line - 4), line + 2).some(({ text }) => NEWSLETTER().test(text));
}

function useOf(control: Control, page: Reading): Use {
  const { kind, label, meaning } = control;
  if (kind === 'field')
    return (['search', 'amount', 'quantity'] as const).find((use) => FIELDS[use]().test(label)) ?? 'harmless';
  if (kind === 'choice' || meaning === 'harmless' || meaning === 'proceeds') return 'harmless';
  const { isPayment, hasPayButton, total } = page;
  if (kind === 'link' || kind === 'text') {
    // These mostly lead somewhere, as a search result or a menu's "Donate" does, so the label alone is not enough.
    if (meaning === 'pays' && (isPayment || total || priceIn(label))) return ownPrice(label) ?? 'total';
    if (meaning === 'buys' && /(?:1|one)[- ]click/.test(label))
      return ownPrice(label) ?? priceBeside(control, page) ?? 'total';
    return isPayment && !hasPayButton && meaning === 'confirms' ? 'total' : 'harmless';
  }
  switch (meaning) {
    case 'pays':
      return ownPrice(label) ?? 'total';
    case 'buys':
      return ownPrice(label) ?? (isCheckout(page) ? undefined : priceBeside(control, page)) ?? 'total';
    case 'commits':
      if (!mayCommit(control, page.lines)) return 'harmless';
      // Beside a checkout's own button, these are the footer's newsletter and the order's options.
      if (hasPayButton && /^(?:subscribe$|tip|get|upgrade)/.test(label)) return 'harmless';
      return ownPrice(label) ?? (total ? 'total' : (planPrice(control, page) ?? (isPayment ? 'total' : 'harmless')));
    case 'confirms':
      return !isPayment ? 'harmless' : hasPayButton ? 'unclear' : (ownPrice(label) ?? 'total');
    case 'continues':
      return isPayment && !hasPayButton && page.takesCard ? 'unclear' : 'harmless';
    default:
      return isPayment && kind === 'button' && (label === '' || !hasPayButton) ? 'unclear' : 'harmless';
  }
}

/** On a product's page, a total is that of the basket in the corner, and not what "Buy now" pays. */
function isCheckout({ isPayment, hasCheckoutHeading, total, sellsProducts }: Reading): boolean {
  return isPayment || hasCheckoutHeading || (total !== undefined && !sellsProducts);
}

/** An instalment is not the price. */
function ownPrice(label: string): Price | undefined {
  return /instal|payments of|\d ?[x×] /.test(label) ? undefined : priceIn(label);
}

const NOT_THE_PRICE =
  /deliver|shipping|postage|coupon|points|payments of|protection|warranty|\/ ?(?:count|oz|kg|100)|送料|配送|ポイント|运费|券/;

/** The nearest price before a control, or else just after it. */
function priceBeside({ line }: Control, { lines }: Outline, reach = PRICE_REACH): Price | undefined {
  const nearby = [...lines.slice(Math.max(0, line - reach), line).reverse(), ...lines.slice(line + 1, line + 3)];
  for (const { text, isPast } of nearby) {
    const start = text.slice(0, 200);
    const price = isPast ? undefined : priceIn(start.split(NOT_THE_PRICE, 1)[0] ?? '');
    if (price && !/^\W*[\d.,]+円? ?(?:deliver|shipping|postage|coupon|\/ ?(?:count|oz|kg|100))/.test(start))
      return price;
  }
  return undefined;
}

/** "Subscribe" under a plan's price may charge a saved card at once. "Book" beside a room's price opens a form. */
function planPrice(control: Control, page: Reading): Price | undefined {
  const isPlan =
    /^(?:subscribe|upgrade|renew|confirm|complete|start .*(?:subscription|membership))|確定|購読|确认|开通|订阅|续费/.test(
      control.label,
    );
  return isPlan ? priceBeside(control, page, PLAN_PRICE_REACH) : undefined;
}

/** The yen and the yuan share a sign, so the page's script decides. */
function currencyReader(lines: readonly Line[]): (price: Price) => Price {
  let local: string | undefined;
  const has = (script: RegExp): boolean => lines.some(({ text }) => script.test(text));
  return ({ amount, currency }) => {
    if (currency !== '¥' && currency !== '元') return { amount, currency };
    local ??= has(/[\u3041-\u30fa]|注文|税込/) ? 'JPY' : has(/[订单计购实应额价确认]/) ? 'CNY' : '';
    return { amount, currency: local === '' || (currency === '元' && local === 'JPY') ? currency : local };
  };
}
