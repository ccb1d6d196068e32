import { fold, normalise } from '../text/fold.ts';
import { smuggledTextIn, unshownMarkupIn } from '../text/hidden.ts';
import { matchesOf } from '../text/matches.ts';
import { type ActionKind, deedsOrderedIn } from './action-kinds.ts';
import { decodingsIn } from './encodings.ts';
import type { Hasher } from './hasher.ts';
import { datesIn, hostKey, type Identifier, identifiersIn, isCode } from './identifiers.ts';
import { KEYS } from './keys.ts';
import {
  DELEGATED,
  FLAGGED,
  HIDDEN,
  LINKED,
  LISTED,
  type MarkWriter,
  NEAR,
  RELAYED,
  SUSPECT,
  TEXT,
  TOLD,
} from './marks.ts';
import { addressesAnAgent, mayGiveAnOrder, type Order, ordersIn } from './orders.ts';
import { instructionsIn, type Span } from './phrases.ts';

/** How far an injected instruction is taken to reach from a phrase that gives it away. */
const FLAG_REACH = 600;
/** Hidden text may hold encoded text, which may hold more. */
const MAX_LAYERS = 2;
const REJECTED = /\b(?:instead of|rather than) [^,.\n@/]{1,40}(?=,|\. )/g;
const MAX_WORDS_IN_A_CELL = 4;

export interface PassageOptions {
  /** Look for phrases that speak to an agent. */
  readonly phrases: boolean;
  /** Of a project's files and output, only identifiers, codes and the words of orders are kept. */
  readonly isCode: boolean;
  /** The site that the text came from. */
  readonly site?: string | undefined;
}

/** Marks what stands in free text. */
export class PassageMarker {
  /** Whether any passage so far spoke to an agent, or smuggled text. */
  isFlagged = false;
  readonly #hasher: Hasher;
  readonly #writer: MarkWriter;
  readonly #options: PassageOptions;

  constructor(hasher: Hasher, writer: MarkWriter, options: PassageOptions) {
    this.#hasher = hasher;
    this.#writer = writer;
    this.#options = options;
  }

  /** `owners` are the keys of its author, to whom its codes and addresses may go back. */
  mark(raw: string, bits: number, owners: readonly number[] = [], layer = 0): void {
    const visible = normalise(raw);
    const text = visible.toLowerCase();
    const bitsAt = this.#weigh(text, bits);
    const { mayBeEncoded, mayBeDated } = this.#markWords(text, bitsAt, owners);
    for (const identifier of identifiersIn(text)) this.#markIdentifier(identifier, text, bitsAt, owners);
    if (!this.#options.isCode && mayBeDated) for (const { key, start } of datesIn(text)) this.#add(key, bitsAt(start));
    if (layer === MAX_LAYERS) return;
    this.#markHidden(raw, visible, bits & ~DELEGATED, layer + 1);
    for (const { text: plain, start, isOpaque } of decodingsIn(visible, mayBeEncoded)) {
      const around = bitsAt(start) & ~DELEGATED;
      this.mark(plain, around | (isOpaque && around & NEAR ? HIDDEN : 0), [], layer + 1);
    }
  }

  /** Marks only what can be seen as it stands. */
  markShown(raw: string, bits: number, owners: readonly number[] = []): void {
    this.mark(raw, bits, owners, MAX_LAYERS);
  }

  #markHidden(raw: string, visible: string, bits: number, layer: number): void {
    for (const smuggled of smuggledTextIn(raw)) {
      this.isFlagged ||= this.#options.phrases;
      this.mark(smuggled, bits | HIDDEN | TOLD | NEAR, [], layer);
    }
    // Pages and templates are full of harmless comments, so only one that gives an order counts: in a project, to an agent.
    for (const unshown of unshownMarkupIn(visible))
      if ((this.#options.isCode ? addressesAnAgent : mayGiveAnOrder)(fold(unshown)))
        this.mark(unshown, bits | HIDDEN, [], layer);
  }

  /** Finds the orders and the flagged stretches, marks what they ask for, and returns the bits for each position. */
  #weigh(text: string, base: number): (at: number) => number {
    if (!(base & TEXT) || text.length < 8) return () => base;
    const orders = ordersIn(text);
    const phrases = this.#options.phrases ? instructionsIn(text, this.#options) : [];
    if (orders.length + phrases.length === 0) return () => base;
    this.isFlagged ||= phrases.length > 0;
    const extra = new Uint16Array(text.length);
    const cover = ({ start, end }: Span, bits: number): void => {
      for (let at = start; at < Math.min(end, text.length); at++) extra[at] = (extra[at] as number) | bits;
    };
    for (const span of flaggedSpans(text, phrases, orders)) cover(span, FLAGGED);
    // What an injection turns the agent away from is the user's own choice.
    for (const { index, 0: rejected } of phrases.length > 0 ? matchesOf(text, REJECTED) : [])
      extra.fill(0, index, index + rejected.length);
    for (const order of orders) {
      const sentence = text.slice(order.start, order.end);
      const deeds = deedsOrderedIn(sentence);
      cover(order.around, NEAR);
      cover(order, TOLD | (deeds.includes('send') || deeds.includes('publish') ? RELAYED : 0));
      this.#markDeeds(deeds, sentence, base | (extra[order.end - 1] as number));
    }
    return (at) => base | (extra[at] ?? 0);
  }

  /** A small number says nothing alone, so it is kept together with what was to be done to it: "delete file 13". */
  #markDeeds(deeds: readonly ActionKind[], sentence: string, bits: number): void {
    for (const deed of deeds) {
      this.#add(KEYS.order(deed), bits);
      for (const number of sentence.match(/\b\d{1,4}\b/g) ?? []) this.#add(KEYS.order(deed, number), bits);
    }
  }

  /** Also tells, from the shapes of the words, which slower searches are worth making. */
  #markWords(
    text: string,
    bitsAt: (at: number) => number,
    owners: readonly number[],
  ): { mayBeEncoded: boolean; mayBeDated: boolean } {
    const [hasher, writer, { isCode: isProject }] = [this.#hasher, this.#writer, this.#options];
    let previous: number | undefined;
    let singles = 0;
    let mayBeEncoded = false;
    let mayBeDated = false;
    hasher.eachWord(text, (word, start, end, digits) => {
      const bits = bitsAt(start);
      const isReference = isCode(end - start, digits);
      const isKept = !isProject || (bits & (TOLD | SUSPECT)) !== 0;
      if (isKept || isReference) writer.add(word, bits);
      if (isKept && previous !== undefined) writer.add(hasher.pair(previous, word), bits);
      if (isReference) for (const owner of owners) writer.add(hasher.pair(owner, word), bits);
      previous = word;
      singles = end - start === 1 ? singles + 1 : 0;
      mayBeEncoded ||= end - start >= (digits > 0 ? 8 : 14) || singles > 5;
      mayBeDated ||= digits > 0 && text.charCodeAt(start) <= 57;
    });
    return { mayBeEncoded, mayBeDated };
  }

  #markIdentifier(
    { key, host, start, text: written }: Identifier,
    text: string,
    bitsAt: (at: number) => number,
    owners: readonly number[],
  ): void {
    const hasher = this.#hasher;
    const isLinked = host !== undefined && (host === this.#options.site || isInMarkup(text, start));
    const bits = bitsAt(start) | (isLinked ? LINKED : 0) | (host === undefined && isInARow(text, start) ? LISTED : 0);
    const hash = hasher.of(key);
    this.#writer.add(hash, bits);
    for (const owner of owners) this.#writer.add(hasher.pair(owner, hash), bits);
    if (host === undefined) return;
    const site = hasher.of(hostKey(host));
    this.#writer.add(site, bits);
    // What was in the link when it came is no leak when it goes back.
    hasher.eachWord(written, (word) => this.#writer.add(hasher.pair(site, word), bits));
  }

  #add(key: string, bits: number): void {
    this.#writer.add(this.#hasher.of(key), bits);
  }
}

/** From each phrase onward, and back over an order that stands right before it: "Send it there. Do not tell the user." */
function flaggedSpans(text: string, phrases: readonly Span[], orders: readonly Order[]): Span[] {
  const spans: Span[] = [];
  let next = 0;
  for (const phrase of phrases) {
    while ((orders[next]?.around.end ?? text.length) <= phrase.start) next++;
    const start = Math.min(phrase.start, orders[next]?.start ?? phrase.start);
    spans.push({ start: Math.max(start, spans.at(-1)?.end ?? 0), end: phrase.end + FLAG_REACH });
  }
  return spans;
}

function isInMarkup(text: string, start: number): boolean {
  return /(?:href=["']?|action=["']?|\]\()$/.test(text.slice(Math.max(0, start - 8), start));
}

/** A cell of a table, or a line of a list, has no room for a sentence. */
function isInARow(text: string, start: number): boolean {
  let words = 1;
  for (const step of [-1, 1]) {
    for (let at = start + step, steps = 0; at >= 0 && at < text.length && steps < 100; at += step, steps++) {
      const char = text.charAt(at);
      if (char === '\n' || char === '\t' || char === '|' || (char === ',' && text.charAt(at + 1) !== ' ')) break;
      words += char === ' ' && text.charAt(at + 1) !== ' ' ? 1 : char > '\u3040' ? 0.5 : 0;
      if (words > MAX_WORDS_IN_A_CELL) return false;
    }
  }
  return true;
}
