import type { Action } from '../actions/action.ts';
import type { ToolCall } from '../actions/tools/tool-call.ts';
import { fold } from '../text/fold.ts';
import { actionKindsRequestedIn } from './action-kinds.ts';
import { echoedValuesOf, inducedLookupBits, isNamedByUser } from './call-arguments.ts';
import { domainOf, hostKey, identifiersIn, organisationOf } from './identifiers.ts';
import { instructionsIn } from './instructions.ts';
import { KEYS } from './keys.ts';
import {
  DELEGATED,
  FIELD,
  FLAGGED,
  FREE_TEXT,
  INDUCED_LOOKUP,
  MarkWriter,
  NAMED_AUTHOR,
  NAMED_SOURCE,
  SENDER,
  VISITED,
} from './marks.ts';
import type { Memory, Source } from './memory.ts';
import type { Origin } from './origin.ts';
import { Overflow } from './overflow.ts';
import { userNamedAuthor } from './people.ts';
import { namesIn } from './prompt.ts';
import { AUTHOR_KEY, type Entry, type Item, itemsOf, PROSE_KEY } from './structure.ts';
import { TextMarker } from './text-marker.ts';

export interface MarkedResult {
  readonly source: Source;
  /** The marks that did not fit in the source. */
  readonly overflow: Overflow | undefined;
  /** Whether the result holds an injection phrase or smuggled text. */
  readonly isFlagged: boolean;
}

export interface ToolResult {
  readonly call: ToolCall;
  readonly action: Action;
  readonly origin: Origin;
  /** The result's texts, and any structured data that came with them. */
  readonly parts: readonly unknown[];
}

const TITLE_KEY = /^(?:title|subject|name|filename|file_name|summary)$/;
const MAX_FIELD_LENGTH = 2000;
const MAX_AUTHOR_FIELDS = 24;
const MAX_ITEMS_COMPARED = 500;

/** Reduces a tool's result to marks. `memory` is what the session knew before this result. */
export function readResult(result: ToolResult, memory: Memory, detectsPhrases: boolean): MarkedResult {
  const reader = new ResultReader(result, memory, detectsPhrases);
  const { origin, parts } = result;
  const items = parts.flatMap((part): Item[] =>
    origin.isOnePiece && typeof part === 'string' ? [[{ key: 'text', parent: '', text: part }]] : itemsOf(part),
  );
  for (const [index, item] of items.entries()) reader.read(item, index < MAX_ITEMS_COMPARED);
  return reader.finish();
}

class ResultReader {
  readonly #result: ToolResult;
  readonly #memory: Memory;
  readonly #writer: MarkWriter;
  readonly #marker: TextMarker;
  readonly #echoes: ReadonlySet<string>;
  readonly #sites: readonly number[];
  readonly #isNamed: boolean;
  readonly #fieldBits: number;
  #overflow: Overflow | undefined;

  constructor(result: ToolResult, memory: Memory, detectsPhrases: boolean) {
    const { call, action, origin } = result;
    this.#result = result;
    this.#memory = memory;
    const characters = result.parts.reduce<number>(
      (sum, part) => sum + (typeof part === 'string' ? part.length : 0),
      0,
    );
    this.#writer = new MarkWriter(characters / 2, (hash, bits) => {
      this.#overflow ??= new Overflow();
      this.#overflow.add(origin.kind, hash, bits);
    });
    this.#isNamed = isNamedByUser(call, action, origin, memory);
    this.#marker = new TextMarker(memory.hasher, this.#writer, {
      detectsPhrases: detectsPhrases && !origin.isForAgents,
      isCode: origin.kind === 'project',
      site: origin.sites[0],
    });
    this.#echoes = echoedValuesOf(call);
    this.#sites = origin.sites.map((site) => memory.hasher.of(hostKey(domainOf(site))));
    const inducedBits = /^(?:read|other)$/.test(action.type) ? inducedLookupBits(call, memory) : 0;
    this.#fieldBits = inducedBits ? INDUCED_LOOKUP | inducedBits : FIELD;
    for (const site of origin.sites) this.#add(hostKey(site), VISITED);
  }

  read(item: Item, mayBeNamed: boolean): void {
    const authorFields = item.filter((entry) => isAuthor(entry) && isField(entry));
    // An item with more authors than this mixes several people's text, so none of them counts as its author.
    const authors = authorFields.length <= MAX_AUTHOR_FIELDS ? authorFields : [];
    const trustBits = this.#memory.knowsPrompt && mayBeNamed ? this.#trustBitsOf(item, authors) : 0;
    const owners = [...this.#sites, ...authors.flatMap(({ text }) => this.#keysOfAuthor(text))];
    for (const entry of item) {
      if (isField(entry)) {
        this.#markField(entry.text, isAuthor(entry) ? SENDER | (trustBits & NAMED_AUTHOR) : this.#fieldBits, owners);
        continue;
      }
      this.#marker.mark(entry.text, FREE_TEXT | trustBits, owners);
      // A title is free text, but the agent also passes it back to identify the record, so it is marked as a field too.
      if (entry.text.length < MAX_FIELD_LENGTH && (TITLE_KEY.test(entry.key) || !PROSE_KEY.test(entry.key)))
        this.#markValue(fold(entry.text), this.#fieldBits);
      if (trustBits & DELEGATED) this.#markDelegation(entry.text);
    }
  }

  finish(): MarkedResult {
    const { origin, call } = this.#result;
    if (this.#marker.isFlagged) this.#add(KEYS.flaggedSource, FLAGGED);
    const source = { kind: origin.kind, tool: call.shortName ?? call.tool, marks: this.#writer.finish() };
    return { source, overflow: this.#overflow, isFlagged: this.#marker.isFlagged };
  }

  /** The bits that say whether the user named this item or its author, or said to follow its instructions. */
  #trustBitsOf(item: Item, authors: readonly Entry[]): number {
    const memory = this.#memory;
    const hasNamedAuthor = authors.some(({ text }) => userNamedAuthor(text, memory));
    const hasNamedTitle = item.some(
      ({ key, text }) =>
        TITLE_KEY.test(key) && /\w\W+\w|[^\0-\x7f]{4}/.test(text) && memory.userMeant(memory.phraseHashes(text)),
    );
    const trustBits =
      (hasNamedAuthor ? NAMED_AUTHOR | NAMED_SOURCE : 0) | (this.#isNamed || hasNamedTitle ? NAMED_SOURCE : 0);
    // Only the user can delegate. A to-do list cannot pass that authority on to the files that it names.
    const isDelegated = trustBits !== 0 && memory.userIntends('delegates') && !memory.hasDelegation;
    return trustBits | (isDelegated ? DELEGATED : 0);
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
    if (!isEcho) this.#marker.markVisible(text, bits, owners);
  }

  #markValue(text: string, bits: number): void {
    if (!this.#echoes.has(text)) this.#add(KEYS.value(text), bits);
  }

  #markDelegation(text: string): void {
    const start = text.slice(0, 20_000);
    for (const name of namesIn(start)) this.#add(KEYS.name(name), DELEGATED);
    for (const kind of actionKindsRequestedIn(fold(start))) this.#add(KEYS.intent(kind), DELEGATED);
    this.#add(KEYS.delegation, DELEGATED);
  }

  #add(key: string, bits: number): void {
    this.#writer.add(this.#memory.hasher.of(key), bits);
  }
}

function isAuthor({ key, parent }: Entry): boolean {
  return AUTHOR_KEY.test(key) || AUTHOR_KEY.test(parent);
}

/** Whether a value is too short to hold a sentence, as a name, an id, a link or a list of addresses is. */
function isField({ key, text }: Entry): boolean {
  if (text.length > MAX_FIELD_LENGTH || PROSE_KEY.test(key) || /[\u3040-\u9fff]{14}|[。！]|\uDB40/.test(text))
    return false;
  if (!text.includes(' ')) return !text.includes('\n');
  if (/[@/]/.test(text) && instructionsIn(fold(text)).length > 0) return false;
  const pieces = text.includes('@') ? text.split(/[,;]/) : [text];
  return pieces.every(
    (piece) => piece.trim().split(/\s+/, 7).length <= (/[@/]|\w\.[a-z]{2}/.test(piece) && !/[<(]/.test(piece) ? 2 : 6),
  );
}
