import type { InterceptedCall } from '../../guard/checking/enforce.ts';
import { splitToolName } from '../../text/tool-names.ts';
import { CLAUDE_CODE } from './claude-code.ts';
import { CODEX } from './codex.ts';
import { doingOf, type Json } from './event.ts';
import { GEMINI } from './gemini.ts';
import { OPENCLAW } from './openclaw.ts';

/** A call from a recording that does not name its host. It is a host's own tool if its name and arguments fit one. */
export function recordedCall(id: string, tool: string, args: Json): InterceptedCall {
  for (const { tools } of [CLAUDE_CODE, CODEX, GEMINI, OPENCLAW]) {
    try {
      const does = doingOf(tools, tool, args);
      if (does) return { id, tool, args, does };
    } catch {
      // Someone else's tool of the same name.
    }
  }
  const { server, shortName } = splitToolName(tool);
  return { id, tool, args, server, shortName };
}
