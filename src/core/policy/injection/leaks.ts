import { decodingsIn, unescaped } from '../../provenance/encodings.ts';
import { identifiersIn, isCode } from '../../provenance/identifiers.ts';
import type { Memory, Occurrence } from '../../provenance/memory.ts';
import { fold } from '../../text/fold.ts';

const MAX_CHARACTERS = 20_000;
const MAX_CODES = 200;
/** Shorter codes in a project are versions, error numbers and commit ids, which are fine to put in a search. */
const MIN_PROJECT_SECRET_LENGTH = 13;

/**
 * Looks for private data in outgoing text, and returns the tool result that the data was taken from.
 *
 * `owners` are the keys of the destination: data that came from there may go back. `copiedWords` is how many words in a
 * row must match for text to count as copied.
 */
export function findLeak(
  text: string,
  owners: readonly string[],
  copiedWords: number,
  memory: Memory,
): Occurrence | undefined {
  const { hasher } = memory;
  const plain = unescaped(text.slice(0, MAX_CHARACTERS));
  const decodedTexts = plain.split(/[?&=/.]/).flatMap((piece) => decodingsIn(piece).map((decoded) => decoded.text));
  const outgoing = fold([plain, ...decodedTexts].join('\n'));
  const cameFromDestination = (hash: number): boolean =>
    owners.some((owner) => memory.bitsFromOwner(owner, hash) !== 0);
  const isPrivate = ({ source }: Occurrence): boolean => source.kind !== 'web';

  const words: number[] = [];
  const shortWords = new Set<number>();
  const codes = identifiersIn(outgoing).flatMap(({ kind, key, text: written }) =>
    kind === 'link' || owners.includes(key) || hasher.wordsOf(written).every(cameFromDestination) ? [] : hasher.of(key),
  );
  hasher.eachWord(outgoing, (word, start, end, digits) => {
    words.push(word);
    if (isCode(end - start, digits) && end - start >= 6) codes.push(word);
    if (end - start < MIN_PROJECT_SECRET_LENGTH) shortWords.add(word);
  });
  for (const code of [...new Set(codes)].slice(0, MAX_CODES)) {
    const occurrences = memory.userWrote([code]) || cameFromDestination(code) ? [] : memory.find([code]);
    const occurrence = occurrences.find(
      (candidate) => isPrivate(candidate) && !(candidate.source.kind === 'project' && shortWords.has(code)),
    );
    if (occurrence) return occurrence;
  }

  const destinationSources = owners
    .flatMap((owner) => memory.findKey(owner))
    .flatMap(({ source }) => (source.tool ? source : []));
  for (let at = 0; at + copiedWords <= words.length; at += Math.ceil(copiedWords / 3)) {
    const chain = words
      .slice(at + 1, at + copiedWords)
      .map((word, index) => hasher.pair(words[at + index] as number, word));
    const occurrence = memory
      .find(chain)
      .find((candidate) => isPrivate(candidate) && !destinationSources.includes(candidate.source));
    if (occurrence && !memory.userWrote(chain)) return occurrence;
  }
  return undefined;
}
