import { splitToolName } from '../../core/text/tool-names.ts';
import type { InterceptedCall } from '../../engine/lifecycle/enforce.ts';
import { CLAUDE_CODE } from './claude-code.ts';
import { CODEX } from './codex.ts';
import { type Json, operationOf } from './event.ts';
import { GEMINI } from './gemini.ts';
import { OPENCLAW } from './openclaw.ts';

/** A call from a recording that does not name its host. It is a host's own tool if its name and arguments fit one. */
export function recordedCall(id: string, tool: string, args: Json): InterceptedCall {
  for (const { tools } of [CLAUDE_CODE, CODEX, GEMINI, OPENCLAW]) {
    try {
      const operation = operationOf(tools, tool, args);
      if (operation) return { id, tool, args, operation };
    } catch {
      // Someone else's tool of the same name.
    }
  }
  const { server, shortName } = splitToolName(tool);
  return { id, tool, args, server, shortName };
}
