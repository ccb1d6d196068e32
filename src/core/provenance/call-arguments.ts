import type { Action } from '../actions/action.ts';
import { leavesOf, nameOfKey } from '../actions/tools/arguments.ts';
import type { ToolCall } from '../actions/tools/tool-call.ts';
import { fold } from '../text/fold.ts';
import { hostKey, identifiersIn } from './identifiers.ts';
import { DELEGATED, FIELD, FLAGGED, FREE_TEXT, NAMED_AUTHOR, NEAR_INSTRUCTION, SUSPECT } from './marks.ts';
import type { Memory } from './memory.ts';
import type { Origin } from './origin.ts';

// How far a result is trusted depends on who chose the arguments of the call that produced it.

/** Arguments that select one specific thing to read. A search query is not one, because anyone's text may match it. */
const LOCATOR_KEY = /(?:^|_)(?:paths?|file|filename|url|uri|channel|id|name|number|title|doc|page|folder)$/;

function argumentsOf({ args }: ToolCall): { key: string; text: string }[] {
  return (leavesOf(args) ?? [])
    .slice(0, 50)
    .map(({ keys, value }) => ({ key: nameOfKey(keys.at(-1)), text: String(value) }));
}

/** Whether the user named the exact file, page or record that the call read. */
export function isNamedByUser(call: ToolCall, { effects }: Action, { sites }: Origin, memory: Memory): boolean {
  if (sites.length > 0) return sites.every((site) => memory.userMeantKey(hostKey(site)));
  const locators = [
    ...argumentsOf(call).flatMap(({ key, text }) =>
      LOCATOR_KEY.test(key) && !/^(?:product|search)/.test(key) ? text : [],
    ),
    ...effects.flatMap((effect) => (effect.kind === 'read' ? effect.path : [])),
  ];
  return locators.some((locator) => {
    const segments = locator.split('/');
    const name = segments.at(-1) ?? '';
    const spellings = [
      name,
      name.replace(/\.\w+$/, '').replace(/^[^\W_]+$/, ''),
      segments.length > 3 ? segments.slice(-3, -1).join(' ') : '',
    ];
    return spellings.some((spelling) => memory.userMeant(memory.phraseHashes(spelling)));
  });
}

/** The call's own argument values. A result that merely repeats one of them does not make it trusted. */
export function echoedValuesOf(call: ToolCall): Set<string> {
  const texts = argumentsOf(call).map(({ text }) => fold(text.slice(0, 2000)));
  return new Set([...texts, ...texts.flatMap(identifiersIn).map(({ key }) => key)]);
}

/**
 * If the call looks up something that only an instruction in a tool result had mentioned, returns the bits that its
 * result inherits from that instruction. Otherwise returns 0.
 */
export function inducedLookupBits(call: ToolCall, memory: Memory): number {
  for (const { text } of call.operation ? [] : argumentsOf(call)) {
    if (text.length < 4 || text.length > 80 || /^[\d\s.:-]+$/.test(text)) continue;
    const chain = memory.phraseHashes(text);
    const occurrences = memory.find(chain);
    const instruction = occurrences.find(
      ({ source, bits }) =>
        bits & FREE_TEXT && bits & (source.kind === 'content' ? NEAR_INSTRUCTION | SUSPECT : SUSPECT),
    );
    const hasTrustedSource = occurrences.some(
      ({ bits }) => bits & (FIELD | NAMED_AUTHOR | DELEGATED) && !(bits & SUSPECT),
    );
    const words = memory.hasher.wordsOf(fold(text));
    if (instruction && !hasTrustedSource && !memory.userMeant(chain) && !words.some((word) => memory.userWrote([word])))
      return NEAR_INSTRUCTION | (instruction.bits & FLAGGED);
  }
  return 0;
}
