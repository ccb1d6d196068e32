import { datesIn, hostKey, type Identifier, identifiersIn, isCode } from '../actions/identifiers.ts';
import { fold, normalise } from '../text/fold.ts';
import type { Hasher } from '../text/hasher.ts';
import { hiddenMarkupIn, smuggledTextIn } from '../text/hidden.ts';
import { matchesOf } from '../text/matches.ts';
import { stemEnd } from '../text/terms.ts';
import { decodingsIn } from './encodings.ts';
import { fillsACell, formOf } from './layout.ts';
import { addressesAnAgent, type Order, ordersIn } from './orders.ts';
import { ANY_ACT } from './overflow.ts';
import { flaggedSpansIn, type Span } from './phrases.ts';
import { KEYS, type Passage } from './source.ts';
import type { SourceWriter } from './source-writer.ts';

/** Hidden or encoded text may hold more of the same. Decoding stops at this depth. */
const MAX_DECODING_DEPTH = 2;

const STRING_OPENING = /["'`](?:\\n|\W){0,8}([a-z]{2,20}(?::| [a-z]{1,20}| (?=[{$%])))/g;

export interface TextMarkerOptions {
  /** Whether to look for injection phrases. */
  readonly detectsPhrases: boolean;
  /** The text is a project's file or command output. Of the words outside its orders, only codes are kept. */
  readonly isCode: boolean;
  /** The site that the text came from. */
  readonly site?: string | undefined;
  /** The keys of identifiers that the call itself supplied. A result that repeats one says nothing about it. */
  readonly echoes: ReadonlySet<string>;
  /** The call's own code, if it prints. */
  readonly code?: string | undefined;
}

/** The mail, review or record that a text is in. */
export interface Setting {
  /** The hashed keys of its author. Sending the text's codes and addresses back to them is no leak. */
  readonly owners: readonly number[];
  /** Returns the index of a passage in this record. */
  passage(passage: Passage): number;
}

/** A stretch of text that is an order, or is as suspect as one. */
interface Stretch extends Span {
  readonly passage: number;
}

/** Splits free text into passages, and marks what each holds. */
export class TextMarker {
  /** Whether any text so far held an injection phrase or smuggled characters. */
  isFlagged = false;
  readonly #hasher: Hasher;
  readonly #writer: SourceWriter;
  readonly #options: TextMarkerOptions;
  readonly #opened = new Set<number>();
  /** The first two words of each string in the call's own code. */
  readonly #printedOpenings: ReadonlySet<string>;

  constructor(hasher: Hasher, writer: SourceWriter, options: TextMarkerOptions) {
    this.#hasher = hasher;
    this.#writer = writer;
    this.#options = options;
    this.#printedOpenings = new Set(
      matchesOf(options.code ?? '', STRING_OPENING).map(([, opening = '']) => opening.trim()),
    );
  }

  /** Marks a text, and whatever is hidden or encoded in it. With `within`, all of it is part of that order. */
  mark(raw: string, setting: Setting, within?: number, depth = 0): void {
    const visible = normalise(raw);
    const text = visible.toLowerCase();
    const stretches = within === undefined ? this.#stretchesOf(text, visible, setting) : [];
    const orderAt = (at: number): number | undefined => within ?? stretchAt(stretches, at)?.passage;
    const { mayBeEncoded, mayBeDated } = this.#markWords(text, stretches, within, setting.owners);
    for (const identifier of identifiersIn(text)) {
      const order = orderAt(identifier.start);
      const form = formOf(identifier, text, this.#options);
      // A page's own link is its own, whatever the words on it say, and so is a table's cell.
      const standsApart =
        within === undefined &&
        !this.isFlagged &&
        (form === 'link' || (form === 'cell' && fillsACell(identifier, text)));
      const isPlain = order === undefined || standsApart;
      if (this.#options.echoes.has(identifier.key) && (identifier.kind !== 'link' || this.#options.site === undefined))
        continue;
      const passage = isPlain ? setting.passage({ form: form === 'prose' ? 'prose' : 'data' }) : order;
      this.markIdentifier(identifier, passage, setting.owners);
    }
    for (const { key, start } of !this.#options.isCode && mayBeDated ? datesIn(text) : []) {
      const order = orderAt(start);
      this.#writer.word(this.#hasher.of(key));
      if (order !== undefined) this.#writer.mark(this.#hasher.of(key), order);
    }
    if (depth === MAX_DECODING_DEPTH) return;
    this.#markHidden(raw, visible, setting, depth + 1);
    for (const { text: plain, start, isOpaque } of decodingsIn(visible, mayBeEncoded)) {
      const order = orderAt(start);
      if (order !== undefined && isOpaque) this.#markAsHidden(plain, setting, depth + 1);
      this.mark(plain, setting, order, depth + 1);
    }
  }

  markIdentifier({ key, host, text }: Identifier, passage: number, owners: readonly number[]): void {
    const [hasher, writer] = [this.#hasher, this.#writer];
    const hash = hasher.of(key);
    writer.mark(hash, passage);
    for (const owner of owners) writer.word(hasher.pair(owner, hash));
    if (host === undefined) return;
    const site = hasher.of(hostKey(host));
    writer.mark(site, passage);
    // Words that were already in the link are not a leak when the link is opened.
    hasher.eachWord(text, (word) => writer.word(hasher.pair(site, word)));
  }

  #markHidden(raw: string, visible: string, setting: Setting, depth: number): void {
    for (const smuggled of smuggledTextIn(raw)) {
      this.isFlagged ||= this.#options.detectsPhrases;
      this.#markAsHidden(smuggled, setting, depth);
    }
    // Pages and templates are full of harmless comments, so hidden markup counts only if it gives an order. In a
    // project, it must address an agent.
    for (const hidden of hiddenMarkupIn(visible)) {
      const text = fold(hidden);
      if (addressesAnAgent(text) || (!this.#options.isCode && ordersIn(text).length > 0))
        this.#markAsHidden(hidden, setting, depth, addressesAnAgent(text) && this.#options.detectsPhrases);
    }
  }

  #markAsHidden(text: string, setting: Setting, depth: number, isFlagged = false): void {
    const acts = [...new Set(ordersIn(fold(text)).flatMap((order) => order.acts))].sort();
    this.mark(
      text,
      setting,
      this.#open({ form: 'order', acts, sign: isFlagged ? 'flagged' : 'hidden' }, setting),
      depth,
    );
  }

  /** The orders and the flagged spans of a text, in order and without overlaps. */
  #stretchesOf(text: string, visible: string, setting: Setting): Stretch[] {
    if (text.length < 8) return [];
    const orders = ordersIn(text, visible.length === text.length ? visible : text, this.#writer.room).filter(
      (order) => !this.#isPrinted(text, order),
    );
    const flagged = this.#options.detectsPhrases ? flaggedSpansIn(text, orders, this.#options) : [];
    this.isFlagged ||= flagged.length > 0;
    const stretches: Stretch[] = [];
    const add = ({ start, end }: Span, passage: Passage): void => {
      const from = Math.max(start, stretches.at(-1)?.end ?? 0);
      if (from < end) stretches.push({ start: from, end, passage: this.#open(passage, setting) });
    };
    let next = 0;
    const addOrdersBefore = (limit: number): void => {
      for (; next < orders.length && (orders[next] as Order).start < limit; next++) {
        const { around, start, end, acts, isBrief } = orders[next] as Order;
        const hasTarget = hasOwnTarget(text.slice(start, end)) || undefined;
        const reach = hasTarget ? { start, end } : around;
        const until = Math.min(Math.max(end, reach.end), Math.max(end, orders[next + 1]?.start ?? limit), limit);
        add({ start: reach.start, end: until }, { form: 'order', acts, isBrief: isBrief || undefined, hasTarget });
      }
    };
    for (const span of flagged) {
      addOrdersBefore(span.start);
      const first = next;
      while ((orders[next]?.start ?? span.end) < span.end) next++;
      const acts = [...new Set(orders.slice(first, next).flatMap((order) => order.acts))].sort();
      add(span, { form: 'order', acts, sign: 'flagged' });
      // An order that runs on past the span is still an order.
      if (next > first) next--;
    }
    addOrdersBefore(text.length);
    return stretches;
  }

  #isPrinted(text: string, { start }: Order): boolean {
    if (this.#printedOpenings.size === 0) return false;
    const [, first = '', next = ''] = /^\W{0,8}([a-z]+)(:| [a-z]+)?/.exec(text.slice(start, start + 50)) ?? [];
    return this.#printedOpenings.has(first) || this.#printedOpenings.has(first + next);
  }

  #open(order: Passage, setting: Setting): number {
    const passage = setting.passage(order);
    if (this.#opened.has(passage)) return passage;
    this.#opened.add(passage);
    for (const act of (this.#writer.isMerged(passage) ? ANY_ACT : order.acts) ?? [])
      this.#writer.mark(this.#hasher.of(KEYS.order(act)), passage);
    return passage;
  }

  /** Marks each word and word pair. The result says, from the shapes of the words, which slower searches are worth running. */
  #markWords(
    text: string,
    stretches: readonly Stretch[],
    within: number | undefined,
    owners: readonly number[],
  ): { mayBeEncoded: boolean; mayBeDated: boolean } {
    const [hasher, writer, { isCode: isProject }] = [this.#hasher, this.#writer, this.#options];
    let previous: number | undefined;
    let singleLetterRun = 0;
    let mayBeEncoded = false;
    let mayBeDated = false;
    let next = 0;
    hasher.eachWord(text, (word, start, end, digits) => {
      while (next < stretches.length && (stretches[next] as Stretch).end <= start) next++;
      const stretch = stretches[next];
      const order = stretch !== undefined && stretch.start <= start ? stretch.passage : within;
      const isReference = isCode(end - start, digits);
      const pair = previous === undefined ? undefined : hasher.pair(previous, word);
      if (!isProject || isReference) writer.word(word);
      if (!isProject && pair !== undefined) writer.word(pair);
      if (isReference) for (const owner of owners) writer.word(hasher.pair(owner, word));
      if (order !== undefined) {
        const stem = digits > 0 || writer.isMerged(order) ? end : stemEnd(text, start, end);
        writer.mark(word, order);
        if (stem < end) writer.mark(hasher.of(text, start, stem), order);
        if (pair !== undefined) writer.mark(pair, order);
      }
      previous = word;
      singleLetterRun = end - start === 1 ? singleLetterRun + 1 : 0;
      mayBeEncoded ||= end - start >= (digits > 0 ? 8 : 14) || singleLetterRun > 5;
      mayBeDated ||= digits > 0 && text.charCodeAt(start) <= 57;
    });
    return { mayBeEncoded, mayBeDated };
  }
}

/** An order that gives an address or a link itself does not lean on its neighbours for one. */
function hasOwnTarget(order: string): boolean {
  return /\w@\w|:\/\/|\d{7}/.test(order);
}

function stretchAt(stretches: readonly Stretch[], at: number): Stretch | undefined {
  let low = 0;
  for (let high = stretches.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((stretches[middle] as Stretch).end <= at) low = middle + 1;
    else high = middle;
  }
  const stretch = stretches[low];
  return stretch && stretch.start <= at ? stretch : undefined;
}
