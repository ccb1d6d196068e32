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
/** What may stand between a label and its figure, besides a note in brackets. */
const FILLER = /^(?:[^a-z\u3040-\u9fff]*|[a-z]{3}|incl.*|税込み?|含.{1,4}|共?\d+ ?(?:items?|件|点))$/;

/** The total that the page asks for. Among totals of the same standing it is the largest. */
export function totalOf(lines: readonly Line[]): Total | undefined {
  const candidates: number[] = [];
  lines.forEach(({ text, isPast }, index) => {
    if (!isPast && MAY_NAME_TOTAL.test(text)) candidates.push(index);
  });
  let labelsSeen = 0;
  for (const labels of [DUE, ORDER_TOTAL, TOTAL]) {
    const pattern = new RegExp(labels(), 'g');
    let largest: Price | undefined;
    for (const index of candidates) {
      const text = lines[index]?.text ?? '';
      pattern.lastIndex = 0;
      for (let label = pattern.exec(text); label; label = pattern.exec(text)) {
        if (++labelsSeen > MAX_LABELS) return undefined;
        const after = text.slice(pattern.lastIndex, pattern.lastIndex + REACH);
        const before = text.slice(Math.max(0, label.index - 24), label.index);
        if (BEFORE_OTHER_TOTAL().test(before) || AFTER_OTHER_TOTAL().test(after)) continue;
        const price = figureAfter(after, lines, index);
        if (price && price.amount >= (largest?.amount ?? 0)) largest = price;
      }
    }
    if (largest) return { ...largest, isOfOrder: labels !== TOTAL };
  }
  return undefined;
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
