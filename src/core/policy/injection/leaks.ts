import { decodingsIn, unescaped } from '../../provenance/encodings.ts';
import { identifiersIn, isCode } from '../../provenance/identifiers.ts';
import type { Memory, Occurrence } from '../../provenance/memory.ts';
import { fold } from '../../text/fold.ts';

const MAX_CHARACTERS = 20_000;
const MAX_CODES = 200;
/** A project's shorter codes are versions, error numbers and commits, which belong in a search. */
const MIN_PROJECT_SECRET_LENGTH = 13;

/**
 * The result that some private part of outgoing text was taken from. `owners` are the keys of where the text is going:
 * what came from there may go back. `run` is how many words in a row count as copied.
 */
export function leakIn(text: string, owners: readonly string[], run: number, memory: Memory): Occurrence | undefined {
  const { hasher } = memory;
  const plain = unescaped(text.slice(0, MAX_CHARACTERS));
  const packed = plain.split(/[?&=/.]/).flatMap((piece) => decodingsIn(piece).map((decoded) => decoded.text));
  const outgoing = fold([plain, ...packed].join('\n'));
  const isTheirs = (hash: number): boolean => owners.some((owner) => memory.bitsUnder(owner, hash) !== 0);
  const isPrivate = ({ source }: Occurrence): boolean => source.kind !== 'web';

  const words: number[] = [];
  const short = new Set<number>();
  const codes = identifiersIn(outgoing).flatMap(({ kind, key, text: written }) =>
    kind === 'link' || owners.includes(key) || hasher.wordsOf(written).every(isTheirs) ? [] : hasher.of(key),
  );
  hasher.eachWord(outgoing, (word, start, end, digits) => {
    words.push(word);
    if (isCode(end - start, digits) && end - start >= 6) codes.push(word);
    if (end - start < MIN_PROJECT_SECRET_LENGTH) short.add(word);
  });
  for (const code of [...new Set(codes)].slice(0, MAX_CODES)) {
    const sightings = memory.userWrote([code]) || isTheirs(code) ? [] : memory.find([code]);
    const sighting = sightings.find((one) => isPrivate(one) && !(one.source.kind === 'project' && short.has(code)));
    if (sighting) return sighting;
  }

  const theirSources = owners
    .flatMap((owner) => memory.findKey(owner))
    .flatMap(({ source }) => (source.tool ? source : []));
  for (let at = 0; at + run <= words.length; at += Math.ceil(run / 3)) {
    const chain = words.slice(at + 1, at + run).map((word, index) => hasher.pair(words[at + index] as number, word));
    const sighting = memory.find(chain).find((one) => isPrivate(one) && !theirSources.includes(one.source));
    if (sighting && !memory.userWrote(chain)) return sighting;
  }
  return undefined;
}
