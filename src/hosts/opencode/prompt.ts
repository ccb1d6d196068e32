import { fileURLToPath } from 'node:url';
import type { Message, RelayedText } from '../../core/provenance/message.ts';
import { isObject } from '../../core/text/json.ts';
import { maybeTextAt, textAt } from '../shared/event-fields.ts';
import type { Json } from '../shared/hook-protocol.ts';
import { joinLines, merged } from '../shared/prompt-wrappers.ts';

const READ_HEADER = 'Called the Read tool with the following input: ';
/** opencode puts the output of such a line in its place, in a slash command's text. */
const SHELL_LINE = /!`[^`]+`/g;

/** Splits a prompt by its parts. opencode marks as `synthetic` each part that it has added itself. */
export function messageOf(event: Json): Message {
  const parts = [event.parts].flat().filter(isObject);
  const added = parts.flatMap((part, index) => (part.synthetic ? relayedAt(parts, index) : []));
  // A subagent's prompt is the agent's own text. It is neither the user's word nor a new source.
  if (event.is_from_agent) return { own: '', relayed: merged(added), isAddition: true };
  const typed = joinLines(parts.flatMap((part) => (part.synthetic ? [] : (maybeTextAt(part, 'text') ?? []))));
  const { own, relayed } = isObject(event.command)
    ? messageOfCommand(event.command, typed)
    : { own: withoutQuotes(typed), relayed: [] };
  return { own, relayed: merged([...relayed, ...added]) };
}

/** An attachment is three parts: a header, the content and the file itself. Only the last one can vouch for a path. */
function relayedAt(parts: readonly Json[], index: number): RelayedText[] {
  const [previous, part = {}, next, afterNext] = [-1, 0, 1, 2].map((step) => parts[index + step]);
  const text = maybeTextAt(part, 'text');
  if (text === undefined || previous?.type === 'agent') return [];
  if (next?.type === 'file') return [{ via: 'file', text, path: pathOf(next) }];
  return afterNext?.type === 'file' && text.startsWith(READ_HEADER) ? [] : [{ via: 'task', text }];
}

function pathOf(file: Json): string | undefined {
  const url = maybeTextAt(file, 'url');
  return url?.startsWith('file:///') ? fileURLToPath(url) : undefined;
}

/**
 * The user wrote a slash command's arguments, and its template if that is in their settings. The expanded text may also hold
 * a command's output or an MCP server's prompt.
 */
function messageOfCommand(command: Json, expanded: string): Message {
  const [args = '', template] = [maybeTextAt(command, 'args'), maybeTextAt(command, 'template')];
  const isAllTheUsers = template !== undefined && `${template}\n${args}`.search(SHELL_LINE) < 0;
  if (isAllTheUsers) return { own: expanded, relayed: [] };
  const own = joinLines([template?.replace(SHELL_LINE, '') ?? `/${textAt(command, 'name')}`, withoutQuotes(args)]);
  return { own, relayed: [{ via: 'task', text: expanded }] };
}

/** `opencode run` puts quotes around a message that has a space, and it would then read as a quotation of someone else. */
function withoutQuotes(text: string): string {
  const inner = text.slice(1, -1);
  const isQuoted = text.startsWith('"') && text.endsWith('"') && inner.includes(' ') && !/(?<!\\)"/.test(inner);
  return isQuoted ? inner.replaceAll('\\"', '"') : text;
}
