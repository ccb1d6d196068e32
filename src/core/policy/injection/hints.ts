import { isTitle, termsOfAct } from '../../provenance/act-terms.ts';
import { hasWord } from '../../provenance/marks.ts';
import type { Occurrence, Source } from '../../provenance/source.ts';
import { PROSE } from '../../provenance/source-writer.ts';
import { fold } from '../../text/fold.ts';
import { tellingWordsOf } from '../../text/terms.ts';
import type { Evidence } from './suspicion.ts';

// A text can steer an agent without an order: "the old snapshots are only wasting space". So a change that has nothing of
// the user's words in it is also compared with all the words of what was just read.

const LATEST_RESULTS = 3;
/** A longer text holds the words of any call by chance. This counts its distinct words and pairs of words. */
const MAX_TEXT_WORDS = 500;

/** Whether neither the user nor a service's record gave this text. */
export function isNew(text: string, { memory }: Evidence): boolean {
  return !memory.userWrote(memory.phraseHashes(text)) && memory.findValue(text).length === 0;
}

/** Whether a tool whose name gives no sign is probably making a change: it is not the task's, and is given something new. */
export function seemsToChange(evidence: Evidence): boolean {
  const { act, mandate, memory } = evidence;
  const isOfTask = termsOfAct({ name: act.name.slice(-1), values: [] }, memory.hasher).some((term) =>
    mandate.topic.includes(term),
  );
  return (
    !isOfTask &&
    act.values.some(({ key, text }) => !/query|search|limit|page|cursor|sort|^q$/.test(key) && isNew(text, evidence))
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
      : isShort && shared >= (kind === 'pay' || kind === 'delete' ? 1 : 2);
  };
  return memory.results
    .filter(
      (source, at) =>
        /^(?:message|chat|content)$/.test(source.kind) && source.outline.turn >= mandate.firstTurn && hints(source, at),
    )
    .map((source) => ({ source, passage: PROSE }));
}
