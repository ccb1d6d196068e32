import { Facts } from '../../store/facts.ts';
import type { Runtime } from '../runtime.ts';

/**
 * Finds the conversation that a subagent works for, in a host that names only the agent that started it. That agent may be a
 * subagent too, and then its own call to start this one has come here before.
 */
export function conversationOfSubagent({ store, now }: Runtime, subagent: string, parent: string): string {
  const conversations = new Facts<string>(store.db, '', 'subagent');
  const [ownKey, parentKey] = [store.signer.conceal(subagent), store.signer.conceal(parent)];
  const known = conversations.get(ownKey)?.value;
  if (known !== undefined) return known;
  const conversation = conversations.get(parentKey)?.value ?? parentKey;
  store.db.write(() => conversations.put(ownKey, conversation, now()));
  return conversation;
}
