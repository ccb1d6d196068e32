import type { FileSearch } from '../../core/actions/credentials/search-tool.ts';
import { leavesOf } from '../../core/actions/tools/arguments.ts';
import type { Behaviour, Role } from '../../core/actions/tools/profile.ts';
import type { KeptText, ToolCall, ToolOperation } from '../../core/actions/tools/tool-call.ts';
import { Refusal } from '../../core/text/refusal.ts';
import type { BuiltInTools, Json, ToolReading, Turn } from './hook-protocol.ts';

/** Returns the entry for a tool, or undefined if the tool is not one of the host's own. */
export function entryFor(tools: BuiltInTools, tool: string): BuiltInTools[string] | undefined {
  return Object.entries(tools).find(([names]) => names.split(/\s+/).includes(tool))?.[1];
}

/** Says what a call of a host's own tool does. For any other tool, it gives neither an operation nor a profile. */
export function readBuiltIn(
  tools: BuiltInTools,
  tool: string,
  args: Json,
  turn: Turn = {},
): Pick<ToolCall, 'args' | 'operation' | 'profile' | 'keeps'> {
  const entry = entryFor(tools, tool);
  const found: ToolReading | undefined = typeof entry === 'function' ? entry(args, turn) : entry;
  if (!found) return { args };
  const { keeps, ...reading } = found;
  if ('kind' in reading) return { args, keeps, operation: reading };
  const { restated, ...profile } = reading;
  return { args: restated ? { ...args, restated } : args, keeps, profile };
}

/** The profile of a tool that changes nothing outside the host. Unlike with `lookOnly`, its result counts as others' text. */
export const READS: Behaviour = { type: 'read', arguments: { '*': 'none' } };

/** The profile of a tool that changes something in a service, and whose arguments name no person, site or file. */
export const CHANGES: Behaviour = { type: 'api_write', arguments: { '*': 'none' } };

/** What a call keeps: every text under one of the listed keys, at any depth. Undefined if there is none. */
export function keptUnder(store: KeptText['store'], keys: string, args: Json): KeptText | undefined {
  const wanted = keys.split(' ');
  const texts = (leavesOf(args) ?? []).flatMap(({ keys: path, value }) =>
    wanted.includes(path.at(-1)?.trim() ?? '') ? String(value) : [],
  );
  return texts.length > 0 ? { store, content: texts.join('\n') } : undefined;
}

/** Gives each of the listed arguments the same role. */
export function withRole(role: Role, names: string): Record<string, Role> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, role]));
}

/** The operation of a tool that only lists names, plans, or starts a subagent whose own calls are checked. */
export const lookOnly = (): ToolOperation => ({ kind: 'look' });

/**
 * Describes a content search as a read of everything under its folders, or of the files there that match its pattern.
 */
export function searchOf(
  folders: string | readonly string[] = '.',
  pattern?: string,
  search?: FileSearch,
): ToolOperation {
  const globs = pattern ? globsIn(pattern) : [];
  return {
    kind: 'read',
    paths: [folders].flat().flatMap((folder) => [folder, ...globs.map((glob) => `${folder}/**/${glob}`)]),
    recursive: globs.length === 0,
    search,
  };
}

/** What a search tool prints. Undefined if that is more than the matching lines, because one of `widening` is set. */
export function printedBy(
  args: Json,
  namesOnly: boolean,
  ignoresCase: boolean,
  widening: string,
): FileSearch | undefined {
  if (namesOnly) return 'names';
  const { pattern } = args;
  return typeof pattern === 'string' && !widening.split(' ').some((key) => args[key])
    ? { pattern, ignoresCase }
    : undefined;
}

const MAX_GLOBS = 2000;

/** Expands the lists and braces that hosts allow in a file pattern. Throws if that gives too many globs. */
function globsIn(pattern: string): string[] {
  const globs: string[] = [];
  for (const pending = [pattern]; pending.length > 0; ) {
    const text = pending.pop() ?? '';
    const [braces, choices = ''] = /\{([^{}]*)\}/.exec(text) ?? [];
    if (braces) pending.push(...choices.split(',').map((choice) => text.replace(braces, () => choice)));
    else globs.push(text, ...text.split(/[\s,]+/));
    if (pending.length + globs.length > MAX_GLOBS) throw new Refusal('its file pattern has too many choices');
  }
  return [...new Set(globs)].filter(Boolean);
}
