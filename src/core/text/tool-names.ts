/** The name that Claude Code and Codex give an MCP server's tool. Carapace's own doors use it too. */
export function fullToolName(server: string, tool: string): string {
  return `mcp__${server}__${tool}`;
}

/** Reads that, OpenClaw's `server__tool`, and Gemini's `mcp_server_tool` for a server with no `_` in its name. */
export function splitToolName(name: string): { server?: string | undefined; shortName?: string | undefined } {
  const [, server, shortName] = /^(?:mcp__)?(.+?)__(.+)$/.exec(name) ?? /^mcp_([^_]+)_(.+)$/.exec(name) ?? [];
  return { server, shortName };
}
