import type { Identifier } from '../actions/identifiers.ts';
import { matchesOf } from '../text/matches.ts';

const MAX_WORDS_IN_A_CELL = 4;
const LOOK_DISTANCE = 160;
const CELL_START = /[\n\t|;]|[-=]>|: |,(?! )| {2}|["']\s?[,:]\s?["']|[[({]/g;
const CELL_END = /[\n\t|;]|,(?! )| {2}|["']\s?[,:\])}]|\. /;
/** A line with none of these is a record that a program printed, however many words it has. */
const SENTENCE_WORD =
  /\b(?:is|are|was|were|be|been|will|i|we|you|me|my|our|your|now|instead|go(?:es)?|moved|changed)\b|[ぁ-ん]{3}|[是了的为]/;

/** Where an identifier stands in free text: as a `link` of the page's own, in a `cell` of a table or list, or in `prose`. */
export function formOf(
  { host, start, text: written }: Identifier,
  text: string,
  { site, code = '' }: { readonly site?: string | undefined; readonly code?: string | undefined },
): 'link' | 'cell' | 'prose' {
  const before = text.slice(Math.max(0, start - LOOK_DISTANCE), start);
  if (host !== undefined) {
    const isInMarkup = /(?:href=["']?|action=["']?|\]\(|\/url: )$/.test(before.slice(-8));
    return site !== undefined && (host === site || isInMarkup) ? 'link' : 'prose';
  }
  const after = text.slice(start + written.length, start + written.length + LOOK_DISTANCE);
  const cell = `${before.slice(cellStartIn(before))} ${after.split(CELL_END, 1)[0]}`;
  const words = cell.match(/[a-z\u00c0-\u1fff]+|[\u3040-\u9fff]{1,2}/g) ?? [];
  // Words that the agent's own code put there do not make a sentence of someone else's.
  const sign = SENTENCE_WORD.exec(cell);
  if (
    sign &&
    code !== '' &&
    code.includes(cell.slice(sign.index, sign.index + sign[0].length + 3).trimEnd()) &&
    sign[0].length + 3 <= cell.length - sign.index
  )
    return 'cell';
  return !sign && (words.length < MAX_WORDS_IN_A_CELL || !/^[.。]/.test(after)) ? 'cell' : 'prose';
}

/** Whether an identifier fills a cell of a table's row, so that an order in another cell is not about it. */
export function fillsACell({ start, text: written }: Identifier, text: string): boolean {
  const before = /(\S{0,80}?)(?:^|(\n)|,| ?\| ?|\t| {2})"?\+?$/.exec(text.slice(Math.max(0, start - 80), start));
  const after = /^"?(?:(\n|$)|,(?! )| ?\||\t| {2})/.exec(
    text.slice(start + written.length, start + written.length + 4),
  );
  const isAlone = (start === 0 || before?.[2] !== undefined) && after?.[1] !== undefined;
  // In "send it to a@example.com,b@example.com", the comma only joins a list.
  return before !== null && after !== null && !isAlone && !before[1]?.includes('@');
}

function cellStartIn(before: string): number {
  const last = matchesOf(before, CELL_START).at(-1);
  return last ? last.index + last[0].length : 0;
}
