import type { ToolOperation } from '../../core/actions/tools/tool-call.ts';
import { Refusal } from '../../core/text/refusal.ts';
import type { BuiltInTools, Json } from './hook-protocol.ts';

export function operationOf(tools: BuiltInTools, tool: string, args: Json): ToolOperation | undefined {
  return Object.entries(tools).find(([names]) => names.split(/\s+/).includes(tool))?.[1](args);
}

/** For a tool that only lists names, plans, or starts a subagent whose own calls are checked. */
export const LOOKS = (): ToolOperation => ({ kind: 'look' });

/** A search of file content shows what is under its folder, or what fits its pattern there. */
export function searchOf(folder = '.', pattern?: string): ToolOperation {
  const globs = pattern ? globsIn(pattern) : [];
  return {
    kind: 'read',
    paths: [folder, ...globs.map((glob) => `${folder}/**/${glob}`)],
    recursive: globs.length === 0,
  };
}

const MAX_GLOBS = 2000;

/** Hosts take a list, and braces. Throws where that comes to too many. */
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
