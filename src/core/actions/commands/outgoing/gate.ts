import type { ProgramCall } from '../../shell/call.ts';
import { readService } from './service.ts';
import { readUnlisted } from './unlisted.ts';

// Cheap tests that keep the rest of this folder from being loaded for a plain command.

/** Every program that the tables in this folder describe. */
export const SERVICE_PROGRAM =
  /^(?:gog|gws|himalaya|imsg|wacli|xurl|signal-cli|mailx?|s-nail|(?:neo)?mutt|sendmail|msmtp|ssmtp|swaks|stripe|ordercli|mcporter|openclaw|clawd?hub|(?:open)?skills|add-skill|gh|aws)$/;

const MAY_REACH_OUT =
  /@|\d[\d ().-]{5}|--to\b|recipient|pay|buy|purchas|donat|order|checkout|transfer|wire|withdraw|refund|charge|remit|top-?up|send|tip|book|subscribe|skill/i;

/** Records what a program that may send, share or pay does. Returns whether it is known only to read. */
export function readOutgoing(call: ProgramCall, isListed: boolean): boolean {
  if (SERVICE_PROGRAM.test(call.program)) return readService(call);
  if (!isListed) readScript(call, call.program, call.args);
  return false;
}

/** Records what can be told from the name, arguments and input of a script or program that no table describes. */
export function readScript(call: ProgramCall, name: string, args: readonly string[]): void {
  if ([name, ...args, call.stdin ?? ''].some((text) => MAY_REACH_OUT.test(text))) readUnlisted(call.with(args), name);
}
