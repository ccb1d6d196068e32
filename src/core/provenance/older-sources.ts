import type { ActKind } from '../mandate/acts.ts';
import { hashOfMark, passageOfMark } from './marks.ts';
import type { Marks, Passage, Source, SourceKind } from './source.ts';
import { SourceWriter } from './source-writer.ts';

// Before database format 5, a mark ended in bit flags, and a source had no outline.

const [FREE_TEXT, FIELD, SENDER, IN_ORDER, NEAR_ORDER, FLAGGED, HIDDEN] = [1, 2, 4, 8, 16, 32, 64];
const [IN_LIST, PAGE_LINK, INDUCED] = [1024, 2048, 4096];
/** The flags do not say which order a word stood in. */
const ACTS: readonly ActKind[] = ['access', 'book', 'browse', 'credential', 'delete', 'pay', 'publish', 'send'];

/** Each passage, with the flags of which a mark needs one, and those of which it may have none. */
const PASSAGES: readonly (readonly [Passage, number, number])[] = [
  [{ form: 'field' }, FIELD, 0],
  [{ form: 'sender' }, SENDER, 0],
  [{ form: 'order', acts: ACTS, sign: 'flagged' }, FLAGGED, 0],
  [{ form: 'order', acts: ACTS, sign: 'hidden' }, HIDDEN, 0],
  [{ form: 'order', acts: ACTS }, IN_ORDER | INDUCED, PAGE_LINK],
  [{ form: 'data' }, IN_LIST | PAGE_LINK, NEAR_ORDER],
  [{ form: 'prose' }, FREE_TEXT, IN_ORDER],
];

/** Reads a source that an older release stored. */
export function fromFlags(kind: SourceKind, tool: string, flagged: Marks): Source {
  const writer = new SourceWriter(kind);
  const indexes = PASSAGES.map(([passage]) => writer.passage(passage));
  for (const mark of flagged) {
    const [hash, flags] = [hashOfMark(mark), passageOfMark(mark)];
    writer.word(hash);
    for (const [at, [, some, none]] of kind === 'user' ? [] : PASSAGES.entries())
      if (flags & some && !(flags & none)) writer.mark(hash, indexes[at] as number);
  }
  return writer.finish(tool, { turn: 0, labels: [] });
}
