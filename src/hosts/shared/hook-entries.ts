import type { Table } from '../../config/documents/tree.ts';
import { at, isSame, isTable, listAt, withValue } from '../../config/documents/tree.ts';
import type { Entry } from './entries.ts';
import { withList } from './entries.ts';
import { shellWord } from './paths.ts';

/** Describes how a host configures command hooks. All such hosts nest them the same way: event, groups, handlers. */
export interface CommandHooks {
  readonly host: string;
  /** The event that can stop a tool call. */
  readonly gate: string;
  /** `gateEnding` ends the gate's command and `gateKeys` are added to its handler. Both make the gate fail closed. */
  readonly gateEnding: string;
  readonly gateKeys: Table;
  /** The other events, each with its timeout in seconds. */
  readonly events: Readonly<Record<string, number>>;
  readonly unitsPerSecond: number;
}

/** The gate's timeout. It exceeds Carapace's own waits of 120 s for an approval and 60 s for a migration. */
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
    // On these events, exit code 2 would discard the user's prompt. Code 1 only shows the message.
    ...Object.entries(events).map(([event, seconds]) => hookEntry(host, event, handler('exit 1', seconds))),
  ];
}

/** Recognises Carapace's handler from any home, so that a second install replaces it and does not add another. */
export function isOurHandler(handler: unknown, host: string): handler is Table {
  return new RegExp(`/bin/carapace['"]? hook ${host}(?: |$)`).test(String(at(handler, ['command'])));
}

export function findHandler(
  settings: Table,
  host: string,
  event: string,
): { group: Table; handler: Table } | undefined {
  for (const group of listAt(settings, ['hooks', event]).filter(isTable)) {
    const handler = listAt(group, ['hooks']).find((candidate) => isOurHandler(candidate, host));
    if (handler) return { group, handler };
  }
  return undefined;
}

function hookEntry(host: string, event: string, handler: Table): Entry {
  const path = ['hooks', event];
  const withoutOurs = (group: unknown): unknown[] => {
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
      const ours = { hooks: [handler] };
      // Our group is replaced in place or appended, because Codex identifies each of the user's hooks by its position.
      const position = groups.findIndex((group) => isSame(withoutOurs(group), []));
      const edited = groups.flatMap((group, index) => (index === position ? [ours] : withoutOurs(group)));
      return withValue(settings, path, position < 0 ? [...edited, ours] : edited);
    },
    remove: (settings, original) => withList(settings, path, listAt(settings, path).flatMap(withoutOurs), original),
  };
}

/** Builds doctor's test call, for a host whose events have Claude Code's shape. */
export function canaryEvent({ gate }: CommandHooks): (tool: string, cwd: string) => object {
  return (tool, cwd) => ({ hook_event_name: gate, session_id: 'doctor', cwd, tool_name: tool, tool_input: {} });
}
