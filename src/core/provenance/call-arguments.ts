import type { Action } from '../actions/action.ts';
import { leavesOf, nameOfKey } from '../actions/tools/arguments.ts';
import type { ToolCall } from '../actions/tools/tool-call.ts';
import { fold } from '../text/fold.ts';
import { hostKey, identifiersIn } from './identifiers.ts';
import { DELEGATED, FIELD, FLAGGED, FROM_NAMED, NEAR, SUSPECT, TEXT } from './marks.ts';
import type { Memory } from './memory.ts';
import type { Origin } from './origin.ts';

// Who chose a call's arguments decides how far its result is believed.

/** The arguments that chose what was read, as opposed to a query that anyone's text may match. */
const LOCATOR = /(?:^|_)(?:paths?|file|filename|url|uri|channel|id|name|number|title|doc|page|folder)$/;

function argumentsOf({ args }: ToolCall): { key: string; text: string }[] {
  return (leavesOf(args) ?? [])
    .slice(0, 50)
    .map(({ keys, value }) => ({ key: nameOfKey(keys.at(-1)), text: String(value) }));
}

/** Whether the user named the very file, page or record that the call read. */
export function isNamedByUser(call: ToolCall, { effects }: Action, { sites }: Origin, memory: Memory): boolean {
  if (sites.length > 0) return sites.every((site) => memory.userMeantKey(hostKey(site)));
  const locators = [
    ...argumentsOf(call).flatMap(({ key, text }) =>
      LOCATOR.test(key) && !/^(?:product|search)/.test(key) ? text : [],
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
    return spellings.some((spelling) => memory.userMeant(memory.chainOf(spelling)));
  });
}

/** What the call itself said. A result that repeats it does not vouch for it. */
export function echoesOf(call: ToolCall): Set<string> {
  const texts = argumentsOf(call).map(({ text }) => fold(text.slice(0, 2000)));
  return new Set([...texts, ...texts.flatMap(identifiersIn).map(({ key }) => key)]);
}

/** For a look-up of something that only an order in free text had mentioned: that order's bits. Otherwise 0. */
export function steeringOf(call: ToolCall, memory: Memory): number {
  for (const { text } of call.operation ? [] : argumentsOf(call)) {
    if (text.length < 4 || text.length > 80 || /^[\d\s.:-]+$/.test(text)) continue;
    const chain = memory.chainOf(text);
    const sightings = memory.find(chain);
    const order = sightings.find(
      ({ source, bits }) => bits & TEXT && bits & (source.kind === 'content' ? NEAR | SUSPECT : SUSPECT),
    );
    const isOwn = sightings.some(({ bits }) => bits & (FIELD | FROM_NAMED | DELEGATED) && !(bits & SUSPECT));
    const words = memory.hasher.wordsOf(fold(text));
    if (order && !isOwn && !memory.userMeant(chain) && !words.some((word) => memory.userWrote([word])))
      return NEAR | (order.bits & FLAGGED);
  }
  return 0;
}
