import { hashOfMark, markOf, passageOfMark, SortedSetWriter } from './marks.ts';
import { ANY_ACT, Overflow } from './overflow.ts';
import type { Outline, Passage, Source, SourceKind } from './source.ts';

/** Each of these takes 1 MiB. What a result has beyond them goes to the overflow. */
const MAX_MARKS = 2 ** 17;
const MAX_WORDS = 2 ** 18;
/** Past this many, passages of one form are merged, and lose the author and title that could earn them trust. */
const MAX_PASSAGES = 600;

const FORMS: readonly Passage['form'][] = ['field', 'sender', 'data', 'prose', 'order'];
const SIGNS: readonly Passage['sign'][] = [undefined, 'flagged', 'hidden'];

export const PROSE: Passage = { form: 'prose' };

/** Builds one source in bounded memory. */
export class SourceWriter {
  /** What did not fit in the source. */
  overflow: Overflow | undefined;
  readonly #kind: SourceKind;
  readonly #passages: Passage[] = [];
  readonly #shared = new Map<number, number>();
  readonly #marks = new SortedSetWriter(
    (length) => new Float64Array(length),
    MAX_MARKS,
    (mark) => this.#spill(hashOfMark(mark), this.#passages[passageOfMark(mark)] as Passage),
  );
  readonly #words = new SortedSetWriter(
    (length) => new Uint32Array(length),
    MAX_WORDS,
    (hash) => this.#spill(hash, PROSE),
  );

  constructor(kind: SourceKind) {
    this.#kind = kind;
  }

  /** How many more passages can be told apart. */
  get room(): number {
    return Math.max(0, MAX_PASSAGES - this.#passages.length);
  }

  /** Returns the index of a passage. Each order gets its own, so that its words are known to belong together. */
  passage(passage: Passage): number {
    const { form, acts, sign, author, labels, isInduced } = passage;
    const isDistinct = (form === 'order' && !isInduced) || author !== undefined || labels !== undefined;
    if (isDistinct && this.room > 0) return this.#passages.push(passage) - 1;
    // Merged orders may ask for anything, and their words no longer belong together.
    const isMerged = form === 'order' && !isInduced;
    const key = isInduced ? -1 : FORMS.indexOf(form) * 8 + SIGNS.indexOf(sign) * 2 + Number(author !== undefined);
    const known = this.#shared.get(key);
    if (known !== undefined) return known;
    this.#shared.set(key, this.#passages.length);
    return (
      this.#passages.push({
        form,
        acts: isMerged ? ANY_ACT : acts,
        sign,
        author: author && [],
        isInduced,
        isMerged: isMerged || undefined,
      }) - 1
    );
  }

  isMerged(passage: number): boolean {
    return this.#passages[passage]?.isMerged === true;
  }

  mark(hash: number, passage: number): void {
    this.#marks.add(markOf(hash, passage), hash);
  }

  word(hash: number): void {
    this.#words.add(hash >>> 0, hash);
  }

  finish(tool: string, outline: Omit<Outline, 'passages'>): Source {
    const [marks, words] = [this.#marks.finish(), this.#words.finish()];
    return { kind: this.#kind, tool, marks, words, outline: { ...outline, passages: this.#passages } };
  }

  #spill(hash: number, passage: Passage): void {
    this.overflow ??= new Overflow();
    this.overflow.add(this.#kind, hash, passage);
  }
}
