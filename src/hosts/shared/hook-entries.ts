import type { Table } from '../../config/documents/tree.ts';
import { at, isSame, isTable, listAt, without, withValue } from '../../config/documents/tree.ts';
import type { Entry } from './entries.ts';
import { withList } from './entries.ts';
import { shellWord } from './paths.ts';

/** Describes how a host configures command hooks. Under each event it lists groups, and each group lists handlers. */
export interface CommandHooks {
  readonly host: string;
  /** The event that can stop a tool call. */
  readonly gate: string;
  /** `gateEnding` ends the gate's command and `gateKeys` are added to its handler. Both make the gate fail closed. */
  readonly gateEnding: string;
  readonly gateKeys: Table;
  /** The gate's timeout, where it must be longer than `GATE_SECONDS`. */
  readonly gateSeconds?: number;
  /** Set for a host that has no groups, and lists an event's handlers directly. */
  readonly isFlat?: boolean;
  /** The other events, each with its timeout in seconds. */
  readonly events: Readonly<Record<string, number>>;
  readonly unitsPerSecond: number;
}

/** The gate's timeout. It exceeds Carapace's own waits of 120 s for an approval and 60 s for a migration. */
export const GATE_SECONDS = 200;

/** What a gate's own ending tells the agent when the launcher has failed. */
export const NO_ANSWER = 'Carapace did not answer. Run: carapace doctor';

/** A `gateEnding` for a host that stops a call on exit code 2, and takes the reason from stderr. */
export const DENY_ON_STDERR = `{ echo '${NO_ANSWER}' >&2; exit 2; }`;

export function hookEntries(dialect: CommandHooks, launcher: string): Entry[] {
  const { host, gate, gateEnding, gateKeys, gateSeconds = GATE_SECONDS, events, unitsPerSecond } = dialect;
  // Codex ties its trust to these exact handlers: any change makes every user review them again.
  const handler = (ending: string, seconds: number): Table => ({
    type: 'command',
    command: `${shellWord(launcher)} hook ${host} || ${ending}`,
    timeout: seconds * unitsPerSecond,
  });
  return [
    hookEntry(dialect, gate, { ...handler(gateEnding, gateSeconds), ...gateKeys }),
    // On these events, exit code 2 would discard the user's prompt. Code 1 only shows the message.
    ...Object.entries(events).map(([event, seconds]) => hookEntry(dialect, event, handler('exit 1', seconds))),
  ];
}

/** Recognises Carapace's handler from any home, so that a second install replaces it and does not add another. */
export function isOurHandler(handler: unknown, host: string): handler is Table {
  return new RegExp(`/bin/carapace['"]? hook ${host}(?: |$)`).test(String(at(handler, ['command'])));
}

/** In a host that has no groups, the handler is its own group. */
export function findHandler(
  settings: Table,
  host: string,
  event: string,
): { group: Table; handler: Table } | undefined {
  for (const group of listAt(settings, ['hooks', event]).filter(isTable)) {
    const handler = [group, ...listAt(group, ['hooks'])].find((candidate) => isOurHandler(candidate, host));
    if (handler) return { group, handler };
  }
  return undefined;
}

function hookEntry({ host, isFlat }: CommandHooks, event: string, handler: Table): Entry {
  const path = ['hooks', event];
  const withoutOurs = (group: unknown): unknown[] => {
    if (isOurHandler(group, host)) return [];
    const handlers = listAt(group, ['hooks']);
    const others = handlers.filter((candidate) => !isOurHandler(candidate, host));
    if (others.length === handlers.length) return [group];
    return others.length > 0 ? [withValue(group, ['hooks'], others)] : [];
  };
  return {
    path,
    holds: 'list',
    add(settings) {
      const groups = listAt(settings, path);
      const ours = isFlat ? handler : { hooks: [handler] };
      // Our group is replaced in place or appended, because Codex identifies each of the user's hooks by its position.
      const position = groups.findIndex((group) => isSame(withoutOurs(group), []));
      const edited = groups.flatMap((group, index) => (index === position ? [ours] : withoutOurs(group)));
      return withValue(settings, path, position < 0 ? [...edited, ours] : edited);
    },
    remove: (settings, original) => withList(settings, path, listAt(settings, path).flatMap(withoutOurs), original),
  };
}

/** The `version` that a file of hooks must state. It goes with the last hook, unless the file had it before. */
export function versionEntry(version: number): Entry {
  const path = ['version'];
  return {
    path,
    holds: 'value',
    add: (settings) => ('version' in settings ? settings : { version, ...settings }),
    remove: (settings, original) =>
      'version' in original || 'hooks' in settings ? settings : without(settings, path, original),
  };
}

/** Builds doctor's test call, for a host whose events have Claude Code's shape. */
export function canaryEvent({ gate }: CommandHooks): (tool: string, cwd: string) => object {
  return (tool, cwd) => ({ hook_event_name: gate, session_id: 'doctor', cwd, tool_name: tool, tool_input: {} });
}
