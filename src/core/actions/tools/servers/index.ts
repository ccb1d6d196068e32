import type { Behaviour } from '../profile.ts';
import type { ToolCall } from '../tool-call.ts';
import { browserProfileOf } from './browsers.ts';

/** The profile of a well-known MCP server's tool, whatever the user has named that server. */
export function knownProfileOf(call: ToolCall): Behaviour | undefined {
  return browserProfileOf(call);
}
