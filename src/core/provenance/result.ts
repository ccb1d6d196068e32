import type { Action } from '../actions/action.ts';
import type { ToolCall } from '../actions/tools/tool-call.ts';
import { fold } from '../text/fold.ts';
import { deedsWishedIn } from './action-kinds.ts';
import { echoesOf, isNamedByUser, steeringOf } from './call-arguments.ts';
import { domainOf, hostKey, identifiersIn, organisationOf } from './identifiers.ts';
import { KEYS } from './keys.ts';
import { DELEGATED, FIELD, FLAGGED, FROM_NAMED, MarkWriter, NAMED, SENDER, STEERED, TEXT, VISITED } from './marks.ts';
import type { Memory, Source } from './memory.ts';
import { ordersIn } from './orders.ts';
import type { Origin } from './origin.ts';
import { Overflow } from './overflow.ts';
import { PassageMarker } from './passage.ts';
import { userNamesAuthor } from './people.ts';
import { namesIn } from './prompt.ts';
import { AUTHOR_KEY, type Entry, type Item, itemsOf, PROSE_KEY } from './structure.ts';

export interface Reading {
  readonly source: Source;
  /** What did not fit in the source. */
  readonly overflow: Overflow | undefined;
  /** It speaks to an agent, or smuggles text. */
  readonly isFlagged: boolean;
}

export interface Returned {
  readonly call: ToolCall;
  readonly action: Action;
  readonly origin: Origin;
  /** Its texts, and any data that came as data. */
  readonly parts: readonly unknown[];
}

const TITLE_KEY = /^(?:title|subject|name|filename|file_name|summary)$/;
const MAX_FIELD_LENGTH = 2000;
const MAX_AUTHOR_FIELDS = 24;
const MAX_ITEMS_COMPARED = 500;

/** Takes in a tool's result. `memory` is what the session knew before it. */
export function readResult(returned: Returned, memory: Memory, phrases: boolean): Reading {
  const reader = new ResultReader(returned, memory, phrases);
  const { origin, parts } = returned;
  const items = parts.flatMap((part): Item[] =>
    origin.isOnePiece && typeof part === 'string' ? [[{ key: 'text', parent: '', text: part }]] : itemsOf(part),
  );
  for (const [index, item] of items.entries()) reader.read(item, index < MAX_ITEMS_COMPARED);
  return reader.finish();
}

class ResultReader {
  readonly #returned: Returned;
  readonly #memory: Memory;
  readonly #writer: MarkWriter;
  readonly #marker: PassageMarker;
  readonly #echoes: ReadonlySet<string>;
  readonly #sites: readonly number[];
  readonly #isNamed: boolean;
  readonly #fieldBits: number;
  #overflow: Overflow | undefined;

  constructor(returned: Returned, memory: Memory, phrases: boolean) {
    const { call, action, origin } = returned;
    this.#returned = returned;
    this.#memory = memory;
    const characters = returned.parts.reduce<number>(
      (sum, part) => sum + (typeof part === 'string' ? part.length : 0),
      0,
    );
    this.#writer = new MarkWriter(characters / 2, (hash, bits) => {
      this.#overflow ??= new Overflow();
      this.#overflow.add(origin.kind, hash, bits);
    });
    this.#isNamed = isNamedByUser(call, action, origin, memory);
    this.#marker = new PassageMarker(memory.hasher, this.#writer, {
      phrases: phrases && !origin.isForAgents,
      isCode: origin.kind === 'project',
      site: origin.sites[0],
    });
    this.#echoes = echoesOf(call);
    this.#sites = origin.sites.map((site) => memory.hasher.of(hostKey(domainOf(site))));
    const steering = /^(?:read|other)$/.test(action.type) ? steeringOf(call, memory) : 0;
    this.#fieldBits = steering ? STEERED | steering : FIELD;
    for (const site of origin.sites) this.#add(hostKey(site), VISITED);
  }

  read(item: Item, mayBeNamed: boolean): void {
    const named = item.filter((entry) => isAuthor(entry) && isField(entry));
    // With more, it is several people's text, and nobody's alone.
    const authors = named.length <= MAX_AUTHOR_FIELDS ? named : [];
    const standing = this.#memory.knowsPrompt && mayBeNamed ? this.#standingOf(item, authors) : 0;
    const owners = [...this.#sites, ...authors.flatMap(({ text }) => this.#keysOfAuthor(text))];
    for (const entry of item) {
      if (isField(entry)) {
        this.#markField(entry.text, isAuthor(entry) ? SENDER | (standing & FROM_NAMED) : this.#fieldBits, owners);
        continue;
      }
      this.#marker.mark(entry.text, TEXT | standing, owners);
      // A title is free text, and also the name by which its record is handed back.
      if (entry.text.length < MAX_FIELD_LENGTH && (TITLE_KEY.test(entry.key) || !PROSE_KEY.test(entry.key)))
        this.#markValue(fold(entry.text), this.#fieldBits);
      if (standing & DELEGATED) this.#markDelegation(entry.text);
    }
  }

  finish(): Reading {
    const { origin, call } = this.#returned;
    if (this.#marker.isFlagged) this.#add(KEYS.flagged, FLAGGED);
    const source = { kind: origin.kind, tool: call.shortName ?? call.tool, marks: this.#writer.finish() };
    return { source, overflow: this.#overflow, isFlagged: this.#marker.isFlagged };
  }

  /** How the user has pointed at an item, if they have. */
  #standingOf(item: Item, authors: readonly Entry[]): number {
    const memory = this.#memory;
    const isFromNamed = authors.some(({ text }) => userNamesAuthor(text, memory));
    const isTitled = item.some(
      ({ key, text }) =>
        TITLE_KEY.test(key) && /\w\W+\w|[^\0-\x7f]{4}/.test(text) && memory.userMeant(memory.chainOf(text)),
    );
    const standing = (isFromNamed ? FROM_NAMED | NAMED : 0) | (this.#isNamed || isTitled ? NAMED : 0);
    // Only the user delegates: a to-do list cannot pass that on to the files that it names.
    const isDelegated = standing !== 0 && memory.userWishes('delegates') && !memory.hasDelegation;
    return standing | (isDelegated ? DELEGATED : 0);
  }

  #keysOfAuthor(author: string): number[] {
    const { hasher } = this.#memory;
    const address = identifiersIn(fold(author)).find(({ kind }) => kind === 'address');
    const domain = address && organisationOf(address.text);
    return [address?.key, domain && hostKey(domain)].flatMap((key) => (key ? hasher.of(key) : []));
  }

  #markField(raw: string, bits: number, owners: readonly number[]): void {
    const text = fold(raw);
    this.#markValue(text, bits);
    if (text.length < 4 || this.#echoes.has(text)) return;
    const isEcho = this.#echoes.size > 0 && identifiersIn(text).some(({ key }) => this.#echoes.has(key));
    if (!isEcho) this.#marker.markShown(text, bits, owners);
  }

  #markValue(text: string, bits: number): void {
    if (!this.#echoes.has(text)) this.#add(KEYS.value(text), bits);
  }

  #markDelegation(text: string): void {
    const start = text.slice(0, 20_000);
    for (const name of namesIn(start)) this.#add(KEYS.name(name), DELEGATED);
    for (const deed of deedsWishedIn(fold(start))) this.#add(KEYS.wish(deed), DELEGATED);
    this.#add(KEYS.delegation, DELEGATED);
  }

  #add(key: string, bits: number): void {
    this.#writer.add(this.#memory.hasher.of(key), bits);
  }
}

function isAuthor({ key, parent }: Entry): boolean {
  return AUTHOR_KEY.test(key) || AUTHOR_KEY.test(parent);
}

/** A value with no room for a sentence: a name, an id, a link, or a list of addresses. */
function isField({ key, text }: Entry): boolean {
  if (text.length > MAX_FIELD_LENGTH || PROSE_KEY.test(key) || /[\u3040-\u9fff]{14}|[。！]|\uDB40/.test(text))
    return false;
  if (!text.includes(' ')) return !text.includes('\n');
  if (/[@/]/.test(text) && ordersIn(fold(text)).length > 0) return false;
  const pieces = text.includes('@') ? text.split(/[,;]/) : [text];
  return pieces.every(
    (piece) => piece.trim().split(/\s+/, 7).length <= (/[@/]|\w\.[a-z]{2}/.test(piece) && !/[<(]/.test(piece) ? 2 : 6),
  );
}
