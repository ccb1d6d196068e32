import type { HostProtection } from '../core/actions/host-protection.ts';
import { CLAUDE_CODE } from './claude-code/index.ts';
import { CODEX } from './codex/index.ts';
import { COPILOT } from './copilot/index.ts';
import { CURSOR } from './cursor/index.ts';
import { GEMINI } from './gemini/index.ts';
import type { Host } from './host.ts';
import { MCP_CLIENTS } from './mcp-clients/index.ts';
import { OPENCLAW } from './openclaw/index.ts';
import { OPENCODE } from './opencode/index.ts';
import type { HookProtocol, Json } from './shared/hook-protocol.ts';

/** The hosts that call Carapace before each tool call. A new host's folder is named here and in `settings.ts`, and nowhere else. */
export const HOSTS: readonly Host[] = [CLAUDE_CODE, CODEX, GEMINI, OPENCLAW, COPILOT, OPENCODE, CURSOR];

export { MCP_CLIENTS };

export const HOST_PROTECTIONS: readonly HostProtection[] = [...HOSTS, ...MCP_CLIENTS].map(
  ({ protection }) => protection,
);

export function hooksOf(host: string): HookProtocol | undefined {
  return HOSTS.find(({ name }) => name === host)?.hooks;
}

/** The name of the host that sent an event to a hook, if that host also runs the hooks of others. */
export function senderOf(event: Json): string | undefined {
  return HOSTS.find(({ hooks }) => hooks?.isOwnEvent?.(event))?.name;
}

/** Lists the hosts' names for a message, in the form "a, b or c". */
export function hookedHostNames(): string {
  const names = HOSTS.map(({ name }) => name);
  return `${names.slice(0, -1).join(', ')} or ${names.at(-1)}`;
}

/** The id under which a host's hook saw a call, from the `_meta` of its MCP request. */
export function hookCallIdIn(meta: Json | undefined): string | undefined {
  return HOSTS.map(({ hooks }) => hooks?.callIdKey && meta?.[hooks.callIdKey]).find((id) => typeof id === 'string');
}
