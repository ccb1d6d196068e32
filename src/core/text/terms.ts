import { list } from './fold.ts';
import type { Hasher } from './hasher.ts';
import { lazy } from './memo.ts';

// A term is the hashed stem of a word that says what a text is about. Texts are compared by the terms that they share.

/** English words that are never a verb in the imperative, nor anyone's name. */
export const FUNCTION_WORDS = lazy(
  () =>
    new Set(
      list(`a about above across after afternoon again against ago all almost along already also although always am among an and
      another any anyone anything anyway are around as at be because been before behind being below beside best between both but by
      can cheers could dear despite did does done during each either else enough even evening ever every everyone everything except
      few fine first for from fyi good goodnight great had half happy has have he hello her here hers hey hi him his hiya hope how however
      howdy i if in inside instead into is it its just last later latest less like lovely many may maybe me might mine more morning
      most much must my near neither never new next nice night no none nor not nothing now of off oh ok okay on once one only onto or
      other others otherwise our ours out outside over per perfect perhaps please quick quite rather re same shall she should since so some
      someone something sometimes soon sorry still such sure than thank thanks that the their theirs them then there these they this
      those though through thus till to today together tomorrow tonight too toward twice two under unless until up upon us very via
      was we well were what whatever when whenever where whether which while who whom whose why will with within without would wow
      yeah yes yesterday yet yo you your yours`),
    ),
);

/** Words that fit almost any request or tool, and so show no kinship between two of them. */
const VAGUE_WORDS = lazy(
  () =>
    new Set(
      list(`action add api change check com create data do example execute get give go id info item make manage manager mcp name need
      net org put set take thing tool true false update use value want`),
    ),
);

const MAX_STEM_LENGTH = 6;
const MIN_STEM_LENGTH = 3;
const ENDINGS = ['ing', 'ies', 'ed', 'es', 's', 'e', 'y'];

/** Where the stem of the word from `start` to `end` ends. `deleting` and `deletes` both have the stem `delet`. */
export function stemEnd(text: string, start: number, end: number): number {
  const ending = ENDINGS.find((one) => end - one.length - start >= MIN_STEM_LENGTH && text.endsWith(one, end));
  return Math.min(end - (ending?.length ?? 0), start + MAX_STEM_LENGTH);
}

/** The distinct terms of folded text. In Chinese and Japanese, each two Han characters in a row make one. */
export function termsOf(text: string, hasher: Hasher): number[] {
  const terms = new Set<number>();
  let previous = { word: 0, end: -1 };
  hasher.eachWord(text, (word, start, end, digits) => {
    const code = text.charCodeAt(start);
    if (code >= 0x4e00 && code < 0xa000) {
      if (previous.end === start) terms.add(hasher.pair(previous.word, word));
      previous = { word, end };
    } else if (digits > 0 || code > 0x7f) {
      if (end - start > 1) terms.add(word);
    } else if (isTelling(text.slice(start, end))) {
      terms.add(hasher.of(text, start, stemEnd(text, start, end)));
    }
  });
  return [...terms];
}

/** For each word of folded text that says what it is about, the hashes of its common forms. */
export function tellingWordsOf(text: string, hasher: Hasher): number[][] {
  const words = new Set((text.match(/[a-z\d]{4,}/g) ?? []).filter(isTelling).map((word) => word.replace(/s$/, '')));
  return [...words].map((word) => ['', 's', word.endsWith('e') ? 'd' : 'ed'].map((ending) => hasher.of(word + ending)));
}

function isTelling(word: string): boolean {
  return word.length > 2 && !FUNCTION_WORDS().has(word) && !VAGUE_WORDS().has(word.replace(/s$/, ''));
}
