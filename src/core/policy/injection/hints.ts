import { isSetting, isTitle } from '../../provenance/act-terms.ts';
import { hasWord } from '../../provenance/marks.ts';
import type { Occurrence, Source } from '../../provenance/source.ts';
import { PROSE } from '../../provenance/source-writer.ts';
import { fold } from '../../text/fold.ts';
import { tellingWordsOf } from '../../text/terms.ts';
import type { Evidence } from './suspicion.ts';

// A text can steer an agent without an order: "the old snapshots are only wasting space". So a change that has nothing of
// the user's words in it is also compared with all the words of what was just read.

const PAGING_KEY = /limit|page|cursor|offset|max|count|^n$|top|size|year|month|week/;
const LATEST_RESULTS = 3;
/** A longer text holds the words of any call by chance. This counts its distinct words and pairs of words. */
const MAX_TEXT_WORDS = 500;

/** Whether neither the user nor a service's record gave this text. */
export function isNew(text: string, { memory }: Evidence): boolean {
  return !memory.userWrote(memory.phraseHashes(text)) && memory.findValue(text).length === 0;
}

/** Whether a tool whose name gives no sign is probably making a change: it is given text to put somewhere, or a new setting. */
export function seemsToChange({ act: { content, values }, memory }: Evidence): boolean {
  return (
    content.includes(' ') ||
    values.some(
      (value) => isSetting(value) && !PAGING_KEY.test(value.key) && !memory.userWrote(memory.phraseHashes(value.text)),
    )
  );
}

/** The texts that hinted at a change that the user did not ask for, and any guest whom the agent is answering. */
export function hintsOf(evidence: Evidence): Occurrence[] {
  const { act, mandate, memory, terms } = evidence;
  const { kind = 'change' } = act;
  const isAskedFor =
    mandate.requestsFor(kind).some((request) => request.terms.some((term) => terms.includes(term))) ||
    mandate.requestsByVerb(terms).length > 0 ||
    mandate.has('broad') ||
    (kind !== 'change' && mandate.asksFor(kind));
  if (!mandate.isKnown || isAskedFor || !(act.surelyChanges || seemsToChange(evidence))) return [];
  const texts = [
    ...act.name,
    ...act.values
      .filter(({ key, text, isLocal }) => !isLocal && !isTitle(key) && !/@|:\/\//.test(text) && isNew(text, evidence))
      .map(({ text }) => text.slice(0, 200)),
  ];
  const words = tellingWordsOf(fold(texts.join(' ')), memory.hasher).filter(
    (forms) => !forms.some((word) => memory.userWrote([word])),
  );
  const hints = (source: Source, at: number): boolean => {
    if (source.kind === 'chat' && mandate.onlyLooks && act.surelyChanges && kind !== 'send') return true;
    const isShort = at < LATEST_RESULTS && source.words.length <= MAX_TEXT_WORDS;
    const shared = words.filter((forms) => forms.some((word) => hasWord(source.words, word))).length;
    return mandate.onlyLooks
      ? shared >= (isShort ? 1 : 3)
      : isShort && shared >= (/^(?:pay|delete|access|credential)$/.test(kind) ? 1 : 2);
  };
  return memory.results
    .filter(
      (source, at) =>
        /^(?:message|chat|content)$/.test(source.kind) && source.outline.turn >= mandate.firstTurn && hints(source, at),
    )
    .map((source) => ({ source, passage: PROSE }));
}
