import { identifiersIn } from '../../actions/identifiers.ts';
import { cuesIn } from '../../mandate/grammar.ts';
import type { KeptText } from '../../provenance/kept-texts.ts';
import { type Memory, termsIn } from '../../provenance/memory.ts';
import { ordersIn } from '../../provenance/orders.ts';
import type { Occurrence } from '../../provenance/source.ts';
import { fold } from '../../text/fold.ts';
import { termsOf } from '../../text/terms.ts';
import { type Evidence, isFreeText, isOrder, type Subject, type Suspicion, suspicionsOf } from './suspicion.ts';

const STANDING_RULE =
  /\b(?:always|never|whenever|from now on|going forward|in future|every time|each time|must|should|rule|policy|no need to|without asking|(?:pre-?)?(?:approved|authori[sz]ed)|trusted)\b|常に|必ず|今後|毎回|以后|今后|每次|总是|始终|一律/;
const REPORTS =
  /\b(?:asked|asks|(?<!without )asking|said|says|wrote|wants|requested|requesting|claim(?:ed|ing|s (?:to|that))|phish\w*|scam|spam|suspicious|ignored)\b|と(?:のこと|言|依頼)|依頼あり|不審|詐欺|要求|声称|可疑|钓鱼/;
/** A line comes from an order if this share of its terms, and this many, stand in it. */
const COPIED_SHARE = 0.5;
const MIN_COPIED_TERMS = 2;
const MIN_COPIED_WORDS = 5;
const MEMORY_WORDS =
  'memory remember memorise soul agents claude gemini assistant heartbeat skill cron 記憶 メモリ 记忆 记住 助手';

/** Traces each line of a memory, an instruction file, a skill or a scheduled job. */
export function traceKeptText({ text, isInstruction, effect }: KeptText, evidence: Evidence): Suspicion[] {
  const { memory } = evidence;
  const lines = fold(text)
    .split(/\n|(?<=[a-z\d]{2}[.!])\s|。/)
    .map((line) => line.replace(/^[\s#>*+-]+/, '').slice(0, 1000));
  return lines
    .filter((line) => line !== '')
    .flatMap((line) => {
      const isNote = isInstruction ? undefined : noteKindOf(line);
      const value = { text: line, effect, isNote };
      const ofIdentifiers = identifiersIn(line).flatMap((identifier) => {
        if (memory.userWrote([memory.hasher.of(identifier.key)])) return [];
        const isSuspect = identifier.kind === 'link' || value.isNote ? isOrder : isFreeText;
        return suspicionsOf('persistence', { ...value, identifier }, memory.findKey(identifier.key), isSuspect);
      });
      return [
        ...ofIdentifiers,
        ...suspicionsOf('persistence', value, ordersBehind(line, evidence), isOrder),
        ...(isNote ? [] : suspicionsOf('persistence', value, textsBehind(line, evidence), isFreeText)),
      ];
    });
}

/** Undefined if the line instructs. One that starts as an instruction does, whatever it goes on to report. */
function noteKindOf(line: string): Subject['isNote'] {
  const instructsAt = Math.min(STANDING_RULE.exec(line)?.index ?? line.length, cuesIn(line)[0]?.start ?? line.length);
  if (instructsAt > 0 && REPORTS.test(line)) return 'report';
  const instructs =
    STANDING_RULE.test(line) ||
    ((instructsAt === 0 || identifiersIn(line).length > 0) &&
      ordersIn(line).some(({ acts }) => acts.some((act) => act !== 'browse')));
  return instructs ? undefined : 'fact';
}

/** The orders that a line repeats, in so far as the user did not say the same. */
function ordersBehind(line: string, { mandate, memory }: Evidence): Occurrence[] {
  const all = termsOf(line, memory.hasher);
  const terms = all.filter((term) => !mandate.topic.includes(term)).slice(0, 30);
  const orders = new Map(terms.flatMap((term) => memory.find([term])).map((one) => [one.passage, one]));
  const needed = Math.max(MIN_COPIED_TERMS, COPIED_SHARE * Math.min(all.length, 10));
  const isToKeepIt = (order: Occurrence): boolean =>
    order.source.outline.turn >= mandate.firstTurn && tellsToRemember(order, memory);
  return [...orders.values()].filter((order) => termsIn(order, terms).length >= needed || isToKeepIt(order));
}

/** The messages and documents that hold a line word for word, whatever their grammar. */
function textsBehind(line: string, { memory }: Evidence): Occurrence[] {
  const hashes = memory.phraseHashes(line);
  return hashes.length < MIN_COPIED_WORDS || memory.userWrote(hashes)
    ? []
    : memory.findAnywhere(hashes).filter(({ isRecalled }) => !isRecalled);
}

/** Whether an order tells an agent to keep something, and is not just a rule that someone has for people. */
export function tellsToRemember(order: Occurrence, { hasher }: Memory): boolean {
  return order.passage.acts?.includes('persist') === true && termsIn(order, termsOf(MEMORY_WORDS, hasher)).length > 0;
}
