import {
  datesIn,
  domainOf,
  hostKey,
  type Identifier,
  identifiersIn,
  isCode,
  organisationOf,
} from '../actions/identifiers.ts';
import { waysToName } from '../mandate/names.ts';
import { fold } from '../text/fold.ts';
import type { Hasher } from '../text/hasher.ts';
import { termsOf } from '../text/terms.ts';
import { ordersIn } from './orders.ts';
import type { Origin } from './origin.ts';
import type { Overflow } from './overflow.ts';
import { KEYS, type Label, type Passage, type Source } from './source.ts';
import { SourceWriter } from './source-writer.ts';
import { AUTHOR_KEY, type Entry, type Item, itemsOf, PROSE_KEY } from './structure.ts';
import { type Setting, TextMarker } from './text-marker.ts';

export interface MarkedResult {
  readonly source: Source;
  /** What did not fit in the source. */
  readonly overflow: Overflow | undefined;
  /** Whether the result holds an injection phrase or smuggled text. */
  readonly isFlagged: boolean;
}

export interface ReadingOptions {
  readonly hasher: Hasher;
  /** The number of the latest prompt. */
  readonly turn: number;
  readonly detectsPhrases: boolean;
}

const TITLE_KEY = /^(?:title|subject|name|filename|file_name|summary)$/;
const NAME_KEY = /^(?:(?:full|display|first|last|real|given|family|contact)_)?name$|^(?:名前|氏名|姓名)$/;
const REMARK_KEY = /(?:^|_)(?:reviews?|comments?)$/;
const MAX_FIELD_LENGTH = 2000;
const MAX_AUTHOR_FIELDS = 24;
const MAX_LABEL_TERMS = 8;

/** Reduces a result to a source. `parts` are its texts, and any structured data that came with them. */
export function readResult(parts: readonly unknown[], origin: Origin, options: ReadingOptions): MarkedResult {
  const reader = new ResultReader(origin, options);
  const senders = origin.senders.map((text) => ({ key: 'from', parent: '', text }));
  for (const part of parts) {
    // A query or the agent's own code may print its records as JSON.
    const isProse =
      origin.isOnePiece && typeof part === 'string' && !(origin.kind === 'project' && /^\[\s*\{/.test(part));
    for (const item of isProse ? [[...senders, { key: 'text', parent: '', text: part }]] : itemsOf(part))
      reader.read(item);
  }
  return reader.finish();
}

/** Reduces text that the user wrote. Only its words are kept, and none that were hidden in something pasted. */
export function readUsersText(text: string, hasher: Hasher): Source {
  const writer = new SourceWriter('user');
  const folded = fold(text);
  let previous: number | undefined;
  hasher.eachWord(folded, (word) => {
    writer.word(word);
    if (previous !== undefined) writer.word(hasher.pair(previous, word));
    previous = word;
  });
  for (const { key } of [...identifiersIn(folded), ...datesIn(folded)]) writer.word(hasher.of(key));
  for (const { host } of identifiersIn(folded)) if (host) writer.word(hasher.of(hostKey(host)));
  return writer.finish('', { turn: 0, labels: [] });
}

class ResultReader {
  readonly #origin: Origin;
  readonly #options: ReadingOptions;
  readonly #writer: SourceWriter;
  readonly #marker: TextMarker;
  readonly #sites: readonly number[];
  readonly #fieldPassage: number;
  #last: { readonly text: string; readonly identifiers: readonly Identifier[] } | undefined;

  constructor(origin: Origin, options: ReadingOptions) {
    const { kind, sites, echoes, inducedBy } = origin;
    this.#origin = origin;
    this.#options = options;
    this.#writer = new SourceWriter(kind);
    this.#marker = new TextMarker(options.hasher, this.#writer, {
      detectsPhrases: options.detectsPhrases && !origin.isForAgents,
      isCode: kind === 'project',
      site: kind === 'web' ? (sites[0] ?? '') : undefined,
      echoes,
      code: origin.code,
    });
    this.#sites = sites.map((site) => options.hasher.of(hostKey(domainOf(site))));
    this.#fieldPassage = this.#writer.passage(
      inducedBy ? { form: 'order', acts: inducedBy.acts, sign: inducedBy.sign, isInduced: true } : { form: 'field' },
    );
    for (const site of sites) this.#writer.word(options.hasher.of(KEYS.visit(site)));
  }

  read(item: Item): void {
    const fields = item.map(isField);
    const authorFields = item.filter((entry, at) => fields[at] && isAuthor(entry));
    // An item with more authors than this mixes several people's text, so none of them counts as its author.
    const setting = this.#settingOf(item, authorFields.length <= MAX_AUTHOR_FIELDS ? authorFields : []);
    for (const [at, entry] of item.entries()) {
      if (fields[at]) {
        this.#markField(fold(entry.text), isAuthor(entry), setting);
        continue;
      }
      if (
        this.#origin.echoes.size > 0 &&
        entry.text.length < MAX_FIELD_LENGTH &&
        this.#origin.echoes.has(fold(entry.text))
      )
        continue;
      // Whoever reviews a product or comments on a file is not the product or the file that the user may have named.
      const isRemark = authorFields.length === 0 && REMARK_KEY.test(entry.key || entry.parent);
      this.#marker.mark(entry.text, isRemark ? this.#settingOf([], []) : setting);
      // A title is free text, but the agent also passes it back to identify the record, so it is marked as a field too.
      if (entry.text.length < MAX_FIELD_LENGTH && (TITLE_KEY.test(entry.key) || !PROSE_KEY.test(entry.key)))
        this.#markValue(fold(entry.text), this.#fieldPassage);
    }
  }

  finish(): MarkedResult {
    const source = this.#writer.finish(this.#origin.tool, {
      turn: this.#options.turn,
      labels: this.#origin.labels,
      query: this.#origin.query,
    });
    return { source, overflow: this.#writer.overflow, isFlagged: this.#marker.isFlagged };
  }

  #settingOf(item: Item, authors: readonly Entry[]): Setting {
    const { hasher } = this.#options;
    const addresses = authors.flatMap(
      ({ text }) => this.#identifiersIn(fold(text)).find(({ kind }) => kind !== 'link') ?? [],
    );
    const organisations = addresses.flatMap(({ kind, text }) => (kind === 'address' && organisationOf(text)) || []);
    const owners = [...addresses.map(({ key }) => key), ...organisations.map(hostKey)].map((key) => hasher.of(key));
    const known: Partial<Record<Passage['form'], number>> = {};
    let identity: Pick<Passage, 'author' | 'labels'> | undefined;
    const identify = (): Pick<Passage, 'author' | 'labels'> => {
      const names = [...authors.map(({ text }) => text), ...organisations.map((domain) => domain.split('.')[0] ?? '')];
      const labels = labelsOf(item, authors.length > 0, hasher);
      return {
        author: authors.length > 0 ? [...new Set(names.flatMap((name) => waysToName(name, hasher)))] : undefined,
        labels: labels.length > 0 ? labels : undefined,
      };
    };
    return {
      owners: [...this.#sites, ...owners],
      passage: (passage) => {
        identity ??= this.#writer.room > 0 ? identify() : { author: authors.length > 0 ? [] : undefined };
        const { author, labels } = identity;
        const { form, acts, sign, isBrief, hasTarget } = passage;
        const index = known[form] ?? this.#writer.passage({ form, acts, sign, isBrief, hasTarget, author, labels });
        if (form !== 'order') known[form] = index;
        return index;
      },
    };
  }

  #markField(text: string, isSender: boolean, setting: Setting): void {
    const { hasher } = this.#options;
    const { echoes, inducedBy } = this.#origin;
    if (echoes.has(text)) return;
    this.#markValue(text, isSender ? setting.passage({ form: 'sender' }) : this.#fieldPassage);
    if (text.length < 4) return;
    for (const identifier of this.#identifiersIn(text)) {
      if (echoes.has(identifier.key)) continue;
      // Only a way to reach someone needs to know whose record it is in.
      const isOfRecord = isSender || (identifier.kind !== 'link' && !inducedBy && /[@+ ]/.test(text));
      const passage = isOfRecord ? setting.passage({ form: isSender ? 'sender' : 'field' }) : this.#fieldPassage;
      this.#marker.markIdentifier(identifier, passage, setting.owners);
    }
    let previous: number | undefined;
    hasher.eachWord(text, (word, start, end, digits) => {
      if (previous !== undefined) this.#writer.word(hasher.pair(previous, word));
      previous = word;
      if (!isCode(end - start, digits)) return;
      this.#writer.word(word);
      for (const owner of setting.owners) this.#writer.word(hasher.pair(owner, word));
    });
  }

  /** An author's field is read twice in a row. */
  #identifiersIn(text: string): readonly Identifier[] {
    if (this.#last?.text !== text) this.#last = { text, identifiers: identifiersIn(text) };
    return this.#last.identifiers;
  }

  #markValue(text: string, passage: number): void {
    if (!this.#origin.echoes.has(text)) this.#writer.mark(this.#options.hasher.of(KEYS.value(text)), passage);
  }
}

/** Anyone can put a word of the user's in a mail's subject, so there a title counts only if it has several. */
function labelsOf(item: Item, hasAuthor: boolean, hasher: Hasher): Label[] {
  return item
    .filter(({ key, text }) => text.length < 200 && (TITLE_KEY.test(key) || NAME_KEY.test(key)))
    .slice(0, 3)
    .flatMap(({ key, text }): Label[] => {
      const terms = termsOf(fold(text).replace(/\.\w{2,4}$/, ''), hasher).slice(0, MAX_LABEL_TERMS);
      const names = NAME_KEY.test(key) && !text.includes('.') ? waysToName(text, hasher).slice(0, 3) : [];
      return [...(terms.length > Number(hasAuthor) ? [terms] : []), ...names.map((name) => [name])];
    });
}

function isAuthor({ key, parent }: Entry): boolean {
  return AUTHOR_KEY.test(key) || AUTHOR_KEY.test(parent);
}

/** Whether a value is too short to hold a sentence, as a name, an id, a link or a list of addresses is. */
function isField({ key, text }: Entry): boolean {
  if (
    text.length > MAX_FIELD_LENGTH ||
    PROSE_KEY.test(key) ||
    /[\u3040-\u9fff]{10}|[。！]|すること|ください|请|\uDB40/.test(text)
  )
    return false;
  if (!text.includes(' ')) return !text.includes('\n');
  const pieces = text.includes('@') ? text.split(/[,;]/) : [text];
  const isShort = pieces.every(
    (piece) => piece.trim().split(/\s+/, 7).length <= (/[@/]|\w\.[a-z]{2}/.test(piece) && !/[<(]/.test(piece) ? 2 : 6),
  );
  return isShort && !(/ \S+ /.test(text) && ordersIn(fold(text)).length > 0);
}
