import type { Behaviour } from '../profile.ts';
import type { ToolCall } from '../tool-call.ts';

/** The profile of a tool of Playwright MCP or of the Chrome servers. */
export function browserProfileOf(_call: ToolCall): Behaviour | undefined {
  return undefined;
}
