import type { KeyFault } from '../../core/policy/key-fault.ts';
import { CLOCK_SLACK_MS } from '../../store/approvals.ts';
import type { Event } from '../../store/event.ts';
import type { Store } from '../../store/store.ts';

// A key is 16 hex digits: six that locate its decision in the log, then ten from an HMAC over that decision. Keys
// therefore never need to be stored. Every wrong guess at one is logged and flagged.
const LOCATOR_DIGITS = 6;
const LOCATORS = 16 ** LOCATOR_DIGITS;
const KEY_DIGITS = 16;

/** Returns when a key issued now expires, which is the end of the rotation window after the current one. */
export function keyExpiry(now: number, rotationMinutes: number): number {
  const window = rotationMinutes * 60_000;
  return (Math.floor(now / window) + 2) * window;
}

export function keyFor({ signer }: Store, { id, session, type, target, amount, detail }: Event): string {
  const locator = (id % LOCATORS).toString(16).padStart(LOCATOR_DIGITS, '0');
  return (locator + signer.sign('key', JSON.stringify([detail.keyExpires, session, id, type, target, amount]))).slice(
    0,
    KEY_DIGITS,
  );
}

/** Looks up a key. `decision` is set if the key is genuine, and `fault` if it is not valid in this session now. */
export function lookUpKey(
  store: Store,
  given: string | undefined,
  session: string,
  now: number,
): { decision?: Event; fault?: KeyFault } {
  const key = given?.trim() ?? '';
  if (key === '') return { fault: 'missing' };
  if (!/^[0-9a-f]{16}$/.test(key)) return { fault: 'forged' };
  const last = store.audit.lastId();
  const locator = Number.parseInt(key.slice(0, LOCATOR_DIGITS), 16);
  const decision = store.audit.get(last - ((last - locator + LOCATORS) % LOCATORS));
  const { timingSafeEqual } = process.getBuiltinModule('node:crypto');
  const expires = decision?.detail.keyExpires;
  if (!decision || expires === undefined || !timingSafeEqual(Buffer.from(keyFor(store, decision)), Buffer.from(key))) {
    return { fault: 'forged' };
  }
  if (decision.session !== session) return { decision, fault: 'other-session' };
  // A clock that has been set back must not give a key more time.
  return now >= expires || now < decision.at - CLOCK_SLACK_MS ? { decision, fault: 'expired' } : { decision };
}
