import type { ToolCall, ToolOperation } from '../../core/actions/tools/tool-call.ts';
import { Refusal } from '../../core/text/refusal.ts';
import type { BuiltInTools, Json } from './hook-protocol.ts';

/** Says what a call of a host's own tool does. For any other tool, it gives neither an operation nor a profile. */
export function readBuiltIn(tools: BuiltInTools, tool: string, args: Json): Pick<ToolCall, 'operation' | 'profile'> {
  const entry = Object.entries(tools).find(([names]) => names.split(/\s+/).includes(tool))?.[1];
  const reading = typeof entry === 'function' ? entry(args) : entry;
  return reading && 'kind' in reading ? { operation: reading } : { profile: reading };
}

/** The operation of a tool that only lists names, plans, or starts a subagent whose own calls are checked. */
export const lookOnly = (): ToolOperation => ({ kind: 'look' });

/**
 * Describes a content search as a read of everything under its folder, or of the files there that match its pattern.
 */
export function searchOf(folder = '.', pattern?: string): ToolOperation {
  const globs = pattern ? globsIn(pattern) : [];
  return {
    kind: 'read',
    paths: [folder, ...globs.map((glob) => `${folder}/**/${glob}`)],
    recursive: globs.length === 0,
  };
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
