import { hashOfMark, markOf, passageOfMark, SortedSetWriter } from './marks.ts';
import { Overflow } from './overflow.ts';
import type { Outline, Passage, Source, SourceKind } from './source.ts';

/** Each of these takes 1 MiB. What a result has beyond them goes to the overflow. */
const MAX_MARKS = 2 ** 17;
const MAX_WORDS = 2 ** 18;
/** Past this many, passages of one form are merged, and lose the author and title that could earn them trust. */
const MAX_PASSAGES = 600;

export const PROSE: Passage = { form: 'prose' };

/** Builds one source in bounded memory. */
export class SourceWriter {
  /** What did not fit in the source. */
  overflow: Overflow | undefined;
  readonly #kind: SourceKind;
  readonly #passages: Passage[] = [];
  readonly #shared = new Map<string, number>();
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

  get hasRoomForPassages(): boolean {
    return this.#passages.length < MAX_PASSAGES;
  }

  /** Returns the index of a passage. Each order gets its own, so that its words are known to belong together. */
  passage(passage: Passage): number {
    const { form, acts, sign, author, labels, isInduced } = passage;
    const isDistinct = (form === 'order' && !isInduced) || author !== undefined || labels !== undefined;
    if (isDistinct && this.hasRoomForPassages) return this.#passages.push(passage) - 1;
    const key = `${form} ${acts} ${sign} ${author !== undefined} ${isInduced}`;
    const index =
      this.#shared.get(key) ?? this.#passages.push({ form, acts, sign, author: author && [], isInduced }) - 1;
    this.#shared.set(key, index);
    return index;
  }

  mark(hash: number, passage: number): void {
    this.#marks.add(markOf(hash, passage));
  }

  word(hash: number): void {
    this.#words.add(hash);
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
