import { join } from 'node:path';

// The channel between a hook's shell script and the resident is a private folder of named pipes and files. A shell can use
// those with its own built-in commands, and cannot use a socket.
//
//   resident/current          "INSTANCE PID" of the resident that is serving
//   resident/INSTANCE/
//     requests                a pipe to the resident: "ask SLOT TICKET" and "done SLOT TICKET"
//     SLOT.event              whoever creates it owns the slot, and writes the event there
//     SLOT.pipe               a pipe from the resident: "ticket TICKET", then "pass", "reply" or "direct" with that ticket
//     SLOT.reply              what the hook is to print, after "reply"
//
// The resident holds every pipe open for writing, so a client reads the end of the file as soon as it dies. A ticket names
// one delivery of one event. It is stored with the decision, so that a hook that falls back does not decide again.

/** As many hooks as this can wait at once. Any more run directly. */
export const SLOTS = 32;
/** A longer event runs directly, so that it delays nobody else. */
export const MAX_EVENT_LENGTH = 128 * 1024;
/** A client takes its event back after this long. */
export const PATIENCE_SECONDS = 2;
/** The launcher sets this for a hook that it runs directly. It holds what came of asking the resident, and the ticket. */
export const DELIVERY_VARIABLE = 'CARAPACE_DELIVERY';

export function residentFolder(home: string): string {
  return join(home, 'resident');
}

export function pointerFile(home: string): string {
  return join(residentFolder(home), 'current');
}

/** An event, with all that its hook's own process would have known. */
export interface HookRequest {
  readonly ticket: string;
  /** The entry file that the launcher would have run. */
  readonly entry: string;
  readonly host: string;
  readonly cwd: string;
  /** The variables that the launcher knows of. One that is not set is undefined. */
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly event: string;
}

/** Reads an event file. Its fields end in NUL, which none of them can hold, and the event comes last. */
export function parseRequest(text: string): HookRequest {
  const [ticket = '', entry = '', host = '', cwd = '', ...rest] = text.split('\0');
  const variables = rest.slice(0, -2).map((field) => {
    const [name = '', ...value] = field.split('=');
    return [name, value.length > 0 ? value.join('=') : undefined];
  });
  return { ticket, entry, host, cwd, env: Object.fromEntries(variables), event: rest.at(-2) ?? '' };
}

/** What the launcher says of its attempt to reach the resident. */
export interface Attempt {
  /** Set if the resident may have acted on the event already. */
  readonly ticket: string | undefined;
  /** The instance that did not answer in time, if one did not. */
  readonly hungInstance: string | undefined;
}

/** Undefined if the hook was not started by a launcher that knows of the resident. */
export function parseAttempt(value: string | undefined): Attempt | undefined {
  if (value === undefined) return undefined;
  const [, outcome, ticket, instance] = /^(\w+) (([\da-f]+)-\d+)$/.exec(value) ?? [];
  return { ticket, hungInstance: outcome === 'timeout' ? instance : undefined };
}
