import type { ToolCall } from '../core/actions/tools/tool-call.ts';
import { splitToolName } from '../core/text/tool-names.ts';
import { HOSTS } from './index.ts';
import type { Json } from './shared/hook-protocol.ts';
import { readBuiltIn } from './shared/tools.ts';

/**
 * Builds a call from a recording that does not name its host. It counts as a host's built-in tool if its name and
 * arguments fit one.
 */
export function recordedCall(id: string, tool: string, args: Json): ToolCall {
  for (const { hooks } of HOSTS) {
    try {
      const reading = hooks && readBuiltIn(hooks.tools, tool, args);
      if (reading?.operation || reading?.profile) return { id, tool, ...reading };
    } catch {
      // The arguments do not fit, so this is another tool with the same name.
    }
  }
  const { server, shortName } = splitToolName(tool);
  return { id, tool, args, server, shortName };
}
