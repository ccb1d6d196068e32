import { fold, isUnspaced } from '../text/fold.ts';
import { identifiersIn, organisationOf } from './identifiers.ts';
import { KEYS } from './keys.ts';
import type { Memory } from './memory.ts';

/** Mailboxes that every organisation has. They do not identify a person. */
const ROLE_MAILBOX =
  /^(?:info|mail|admin|support|help|team|office|contact|billing|sales|service|security|account\w*|no-?reply|notifications?)$/;

/** Whether the user named this person, either by address or by a name that is in the address or beside it. */
export function userNamedPerson(person: string, memory: Memory): boolean {
  const text = fold(person.slice(0, 300));
  if (identifiersIn(text).some(({ key }) => memory.userMeantKey(key))) return true;
  const words = text.replace(/@\S*/g, ' ').match(/[a-z\u00c0-\u1fff]{2,}|[\u3040-\u9fff]{2,}/g) ?? [];
  return words.some((word) =>
    isUnspaced(word)
      ? memory.userMeant(memory.phraseHashes(word.slice(0, 2)))
      : !ROLE_MAILBOX.test(word) && memory.userMeantKey(KEYS.name(word)),
  );
}

/** Whether the user named the author of a record, either as a person or by their organisation. */
export function userNamedAuthor(author: string, memory: Memory): boolean {
  const address = identifiersIn(fold(author.slice(0, 300))).find(({ kind }) => kind === 'address');
  const organisation = address && organisationOf(address.text)?.split('.')[0];
  return (
    userNamedPerson(author, memory) || (organisation !== undefined && memory.userMeantKey(KEYS.name(organisation)))
  );
}
