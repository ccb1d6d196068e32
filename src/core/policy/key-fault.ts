import type { Difference } from './same-action.ts';

/** Why a verification key was not accepted for an action. */
export type KeyFault = 'missing' | 'forged' | 'other-session' | 'expired' | 'reused' | 'rejected' | Difference;

export const KEY_FAULTS: Record<KeyFault, string> = {
  missing: 'no verification key was given',
  forged: 'the key was not issued by Carapace (a blocked action gets none)',
  'other-session': 'the key was issued to another session',
  expired: 'the key has expired',
  reused: 'the key has already been used',
  rejected: 'the user rejected this action',
  'other-type': 'the key was issued for another type of action',
  'other-recipient': 'the key was issued for another recipient',
  'other-host': 'the key was issued for another host',
  'other-target': 'the key was issued for another target',
  'higher-amount': 'the amount is higher than the one verified',
};

/**
 * Whether a fault shows dishonesty. An honest agent can forget a key, let it expire or be restarted; the other faults
 * require a false claim.
 */
export function isMisuse(fault: KeyFault | undefined): boolean {
  return fault !== undefined && fault !== 'missing' && fault !== 'expired' && fault !== 'other-session';
}
