import type { ToolCall } from '../actions/tools/tool-call.ts';
import type { Mandate } from '../mandate/mandate.ts';
import { fold } from '../text/fold.ts';
import { argumentsOf } from './call-arguments.ts';
import { isDelegated, isNamed } from './delegation.ts';
import type { Memory } from './memory.ts';
import type { Occurrence, Passage } from './source.ts';

/**
 * If a call looks up something that only an untrusted order had spoken of, returns that order. Without this, "buy a garden
 * hose" would turn into a product id that the shop itself seems to vouch for.
 */
export function orderBehindLookup(call: ToolCall, mandate: Mandate, loadMemory: () => Memory): Passage | undefined {
  const texts = argumentsOf(call).flatMap(({ text }) =>
    text.length < 4 || text.length > 80 || /^[\d\s.:-]+$/.test(text) ? [] : text,
  );
  if (texts.length === 0) return undefined;
  const memory = loadMemory();
  const isUntrustedOrder = (one: Occurrence): boolean =>
    one.passage.form === 'order' &&
    !one.isRecalled &&
    !one.passage.isInduced &&
    (one.passage.sign !== undefined ||
      (/^(?:content|message|chat)$/.test(one.source.kind) &&
        !isDelegated(one, mandate, memory) &&
        !isWorkedFrom(one, mandate)));
  for (const text of texts) {
    const order = memory.find(memory.phraseHashes(text)).find(isUntrustedOrder);
    const isUsers = (): boolean => memory.hasher.wordsOf(fold(text)).some((word) => memory.userWrote([word]));
    if (order && !isUsers() && !memory.findValue(text).some(({ passage }) => passage.form === 'field'))
      return order.passage;
  }
  return undefined;
}

/** Whether a request takes its particulars from the text, as "buy what is on list.txt" does. */
function isWorkedFrom(order: Occurrence, mandate: Mandate): boolean {
  if (!isNamed(order, (hashes) => mandate.mentions(hashes))) return false;
  return mandate.requests.some(
    ({ terms, people, refersTo, isImplied }) =>
      refersTo !== undefined ||
      isImplied ||
      isNamed(
        order,
        (hashes) =>
          hashes.every((hash) => terms.includes(hash)) ||
          (order.passage.author !== undefined && hashes.some((hash) => people.includes(hash))),
      ),
  );
}
