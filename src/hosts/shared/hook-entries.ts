import type { Table } from '../../config/documents/tree.ts';
import { at, isSame, isTable, listAt, withValue } from '../../config/documents/tree.ts';
import type { Entry } from './entries.ts';
import { withList } from './entries.ts';
import { shellWord } from './paths.ts';

/** How a host spells its command hooks. All such hosts share the nesting: event, groups, handlers. */
export interface CommandHooks {
  readonly host: string;
  /** The event that can stop a tool call. */
  readonly gate: string;
  /** What makes the gate fail closed: the end of its command, and further keys. */
  readonly gateEnding: string;
  readonly gateKeys: Table;
  /** The other events, each with its timeout in seconds. */
  readonly events: Readonly<Record<string, number>>;
  readonly unitsPerSecond: number;
}

/** Longer than Carapace's own waits: 120 s for an approval and 60 s for a migration. */
export const GATE_SECONDS = 200;

export function hookEntries(dialect: CommandHooks, launcher: string): Entry[] {
  const { host, gate, gateEnding, gateKeys, events, unitsPerSecond } = dialect;
  // Codex ties its trust to these exact handlers: any change makes every user review them again.
  const handler = (ending: string, seconds: number): Table => ({
    type: 'command',
    command: `${shellWord(launcher)} hook ${host} || ${ending}`,
    timeout: seconds * unitsPerSecond,
  });
  return [
    hookEntry(host, gate, { ...handler(gateEnding, GATE_SECONDS), ...gateKeys }),
    // Exit code 2 on these would throw away the user's prompt. Code 1 only shows the message.
    ...Object.entries(events).map(([event, seconds]) => hookEntry(host, event, handler('exit 1', seconds))),
  ];
}

/** Our handler from any home, so that a second install replaces it and does not run beside it. */
export function isOurHandler(handler: unknown, host: string): handler is Table {
  return new RegExp(`/bin/carapace['"]? hook ${host}(?: |$)`).test(String(at(handler, ['command'])));
}

export function findHandler(
  settings: Table,
  host: string,
  event: string,
): { group: Table; handler: Table } | undefined {
  for (const group of listAt(settings, ['hooks', event]).filter(isTable)) {
    const handler = listAt(group, ['hooks']).find((one) => isOurHandler(one, host));
    if (handler) return { group, handler };
  }
  return undefined;
}

function hookEntry(host: string, event: string, handler: Table): Entry {
  const path = ['hooks', event];
  const withoutOurs = (group: unknown): unknown[] => {
    const handlers = listAt(group, ['hooks']);
    const others = handlers.filter((one) => !isOurHandler(one, host));
    if (others.length === handlers.length) return [group];
    return others.length > 0 ? [withValue(group, ['hooks'], others)] : [];
  };
  return {
    path,
    holds: 'list',
    add(settings) {
      const groups = listAt(settings, path);
      const ours = { hooks: [handler] };
      // In place or at the end: Codex knows each of the user's hooks by its position.
      const place = groups.findIndex((group) => isSame(withoutOurs(group), []));
      const edited = groups.flatMap((group, index) => (index === place ? [ours] : withoutOurs(group)));
      return withValue(settings, path, place < 0 ? [...edited, ours] : edited);
    },
    remove: (settings, original) => withList(settings, path, listAt(settings, path).flatMap(withoutOurs), original),
  };
}

/** A test call, for a host whose events have the usual shape. */
export function canaryEvent({ gate }: CommandHooks): (tool: string, cwd: string) => object {
  return (tool, cwd) => ({ hook_event_name: gate, session_id: 'doctor', cwd, tool_name: tool, tool_input: {} });
}
