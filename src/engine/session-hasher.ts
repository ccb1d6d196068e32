import { Hasher } from '../core/text/hasher.ts';
import { memoise } from '../core/text/memo.ts';
import type { Runtime } from './runtime.ts';
import type { AgentSession } from './session.ts';

/** Each session has its own key, so equal words in two sessions cannot be matched. */
export function hasherFor({ store }: Runtime, session: string): Hasher {
  return new Hasher(store.signer.sign('marks', session));
}

const hashersOf = memoise(({ runtime, id }: AgentSession) => memoise((_secret: object) => hasherFor(runtime, id)));

/** Like `hasherFor`, and made only once for as long as the secret stays the same. */
export function hasherOf(session: AgentSession): Hasher {
  return hashersOf(session)(session.runtime.store.signer.secretVersion);
}
