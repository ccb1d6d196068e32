import { isVerb } from '../mandate/grammar.ts';
import { fold } from '../text/fold.ts';
import type { Hasher } from '../text/hasher.ts';
import { termsOf } from '../text/terms.ts';
import type { Act } from './act.ts';
import type { Value } from './invocation.ts';

const MAX_TERMS = 60;
const MAX_WORDS_IN_A_TARGET = 8;
/** Half of all tools and half of all boilerplate hold these words. */
const ANY_TOOLS_NOUN = /^(?:message|e?mail|file|page|browser|form|record|row|document|link|text)s?$/;
const SETTING = /^(?:true|false|on|off|up|down|open|closed|all|none|public|private|\d{1,6}(?:\.\d+)?)$/i;

/** A title says what a new thing is called, and not what is acted on. */
export function isTitle(key: string): boolean {
  return /(?:^|_)(?:title|summary|subject)$|^event_name$/.test(key);
}

/** Whether an argument is a switch or a quantity, whose name says more than its value does. */
export function isSetting({ key, text }: Value): boolean {
  return SETTING.test(text) && !/(?:^|_)(?:ids?|number|amount|quantity)$/.test(key);
}

/** The terms of an act's name, and of the short arguments that say what it acts on or what it sets. */
export function termsOfAct({ name, values }: Pick<Act, 'name' | 'values'>, hasher: Hasher): number[] {
  // The words before the verb name a service, which says little about what is done there.
  const verbAt = name.findIndex(isVerb);
  const words = name
    .slice(verbAt < name.length - 1 ? Math.max(verbAt, 0) : 0)
    .filter((word) => !ANY_TOOLS_NOUN.test(word));
  const targets = values
    .filter(
      ({ key, text, isLocal }) =>
        !isLocal && !isTitle(key) && text.split(' ', MAX_WORDS_IN_A_TARGET + 1).length <= MAX_WORDS_IN_A_TARGET,
    )
    .map(({ key, text }) =>
      isSetting({ key, text }) ? `${key.replaceAll('_', ' ')} ${text}` : text.replace(/@.*/, ''),
    );
  return termsOf(fold([...words, ...targets].join(' . ')), hasher).slice(0, MAX_TERMS);
}
