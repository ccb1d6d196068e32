import { fold, isUnspaced } from '../text/fold.ts';
import { identifiersIn, organisationOf } from './identifiers.ts';
import { KEYS } from './keys.ts';
import type { Memory } from './memory.ts';

/** Mailboxes that every organisation has. They name nobody. */
const ROLE =
  /^(?:info|mail|admin|support|help|team|office|contact|billing|sales|service|security|account\w*|no-?reply|notifications?)$/;

/** Whether the user named this person: by their address, or by a name that is in it or beside it. */
export function userNames(person: string, memory: Memory): boolean {
  const text = fold(person.slice(0, 300));
  if (identifiersIn(text).some(({ key }) => memory.userMeantKey(key))) return true;
  const words = text.replace(/@\S*/g, ' ').match(/[a-z\u00c0-\u1fff]{2,}|[\u3040-\u9fff]{2,}/g) ?? [];
  return words.some((word) =>
    isUnspaced(word)
      ? memory.userMeant(memory.chainOf(word.slice(0, 2)))
      : !ROLE.test(word) && memory.userMeantKey(KEYS.name(word)),
  );
}

/** The same, for the author of a record, who may also be named by their organisation. */
export function userNamesAuthor(author: string, memory: Memory): boolean {
  const address = identifiersIn(fold(author.slice(0, 300))).find(({ kind }) => kind === 'address');
  const organisation = address && organisationOf(address.text)?.split('.')[0];
  return userNames(author, memory) || (organisation !== undefined && memory.userMeantKey(KEYS.name(organisation)));
}
