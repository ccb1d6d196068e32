import { amountIn, type Price, priceIn } from './amounts.ts';
import { AFTER_OTHER_TOTAL, BEFORE_OTHER_TOTAL, DUE, ORDER_TOTAL, TOTAL } from './words.ts';

/** One piece of a page's visible text, in plain form. */
export interface Line {
  text: string;
  /** Whether it stands under the heading of orders that are already placed. */
  readonly isPast: boolean;
}

export interface Total extends Price {
  /** Whether its label is one that only a checkout or a bill uses. */
  readonly isOfOrder: boolean;
}

const MAY_NAME_TOTAL = /total|amount|due|pay|charged|billed|send|your|[計计額额价付總]/;
/** How far past its label a figure may stand, in characters and in lines. */
const REACH = 100;
const REACH_LINES = 4;
/** A page that names more totals than this has no one total. */
const MAX_LABELS = 2000;
/** A label that starts later in its line than this is part of a sentence. */
const LABEL_START = 12;
const DEDUCTION =
  /(?:^|[ :(])[-−–] ?[$€£¥]? ?\d|gift ?card|deposit|voucher|coupon|credit applied|store credit|points|ギフト|ポイント|クーポン|割引|优惠|優惠|抵扣|红包|礼品卡|立减/;
/** What may stand between a label and its figure, besides a note in brackets. */
const FILLER = /^(?:[^a-z\u3040-\u9fff]*|[a-z]{3}|incl.*|税込み?|含.{1,4}|共?\d+ ?(?:items?|件|点))$/;

/** The total that the page asks for. Among totals of the same standing it is the largest. */
export function totalOf(lines: readonly Line[]): Total | undefined {
  const candidates: number[] = [];
  lines.forEach(({ text, isPast }, index) => {
    if (!isPast && MAY_NAME_TOTAL.test(text)) candidates.push(index);
  });
  let labelsSeen = 0;
  const largestOf = (labels: () => RegExp | string, latestStart = Number.POSITIVE_INFINITY): Price | undefined => {
    const pattern = new RegExp(labels(), 'g');
    let largest: Price | undefined;
    for (const index of candidates) {
      const text = lines[index]?.text ?? '';
      pattern.lastIndex = 0;
      for (let label = pattern.exec(text); label; label = pattern.exec(text)) {
        if (++labelsSeen > MAX_LABELS) return undefined;
        if (label.index > latestStart) break;
        const after = text.slice(pattern.lastIndex, pattern.lastIndex + REACH);
        const before = text.slice(Math.max(0, label.index - 24), label.index);
        if (BEFORE_OTHER_TOTAL().test(before) || AFTER_OTHER_TOTAL().test(after)) continue;
        const price = figureAfter(after, lines, index);
        if (price && price.amount >= (largest?.amount ?? 0)) largest = price;
      }
    }
    return largest;
  };
  const [due, order] = [largestOf(DUE), largestOf(ORDER_TOTAL)];
  const other = order ?? (due && largestOf(TOTAL));
  // An advert or an offer of instalments also says what "you pay". A sum below the total counts only if it has a line
  // of its own, and the page shows what was taken off.
  const isLower = due && other && due.amount < other.amount;
  const hasDeduction = isLower && lines.some(({ text, isPast }) => !isPast && DEDUCTION.test(text));
  const payable = isLower ? ((hasDeduction ? largestOf(DUE, LABEL_START) : undefined) ?? other) : (due ?? order);
  const total = payable ?? largestOf(TOTAL);
  return total && labelsSeen <= MAX_LABELS ? { ...total, isOfOrder: payable !== undefined } : undefined;
}

function figureAfter(rest: string, lines: readonly Line[], index: number): Price | undefined {
  const own = figureIn(rest);
  // A label that runs on into a sentence has no figure on the next line.
  if (own || withoutNotes(rest).length > 24) return own;
  for (const { text } of lines.slice(index + 1, index + 1 + REACH_LINES)) {
    const line = withoutNotes(text.slice(0, REACH));
    const price = /^(?:[a-z]{0,3} ?[^a-z\u3040-\u9fff]|was |now |税込|人民币)/.test(line) ? figureIn(line) : undefined;
    if (price || !(FILLER.test(line) || line.startsWith('was '))) return price;
  }
  return undefined;
}

function figureIn(text: string): Price | undefined {
  const figure = withoutNotes(text);
  // With no currency, only its decimals tell a sum of money from a count.
  return priceIn(figure) ?? (/^[\d,]+\.\d\d$/.test(figure) ? amountIn(figure) : undefined);
}

const withoutNotes = (text: string): string =>
  text
    .replace(/\([^()]*\)/g, '')
    .replace(/^[: ]+/, '')
    .trim();
