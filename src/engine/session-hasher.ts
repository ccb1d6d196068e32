import { Hasher } from '../core/provenance/hasher.ts';
import type { Runtime } from './runtime.ts';

/** Each session has its own key, so equal words in two sessions cannot be matched. */
export function hasherFor({ store }: Runtime, session: string): Hasher {
  return new Hasher(store.signer.sign('marks', session));
}
