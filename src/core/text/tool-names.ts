/** The name under which Carapace's own doors, like most hosts, know an MCP server's tool. */
export function fullToolName(server: string, tool: string): string {
  return `mcp__${server}__${tool}`;
}

/** Reads `mcp__server__tool`, `server__tool`, and `mcp_server_tool` for a server with no `_` in its name. */
export function splitToolName(name: string): { server?: string | undefined; shortName?: string | undefined } {
  const [, server, shortName] = /^(?:mcp__)?(.+?)__(.+)$/.exec(name) ?? /^mcp_([^_]+)_(.+)$/.exec(name) ?? [];
  return { server, shortName };
}
