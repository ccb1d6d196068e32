import type { CallStatus, ToolCall } from '../../core/actions/tools/tool-call.ts';
import { fullToolName, splitToolName } from '../../core/text/tool-names.ts';
import { maybeTextAt, objectAt, textAt } from '../shared/event-fields.ts';
import type { HookProtocol, Json } from '../shared/hook-protocol.ts';
import { changedOutput } from '../shared/replies.ts';
import { lookOnly, readBuiltIn } from '../shared/tools.ts';
import { messageOf } from './prompt.ts';
import { toolsIn } from './tools.ts';

const GATE = 'tool_before';

/**
 * These are the events that the plugin in `opencode-plugin/` sends. `prompt` is not set, because a plugin cannot open
 * opencode's own prompt for a tool that is not its own.
 */
export const HOOKS: HookProtocol = {
  gateEvent: GATE,
  tools: toolsIn({ cwd: '.', worktree: '.' }),
  simpleTools: { shell_command: ['bash', 'command'], browse_new_domain: ['webfetch', 'url'] },
  eventBefore(name, args) {
    const { server, shortName } = splitToolName(name);
    const tool = server ? `${server}_${shortName}` : name;
    return { hook_event_name: GATE, session_id: 'trial', tool, args, servers: server ? [server] : [] };
  },
  read(event) {
    const name = textAt(event, 'hook_event_name');
    if (!/^(?:session_(?:start|end)|prompt|tool_(?:before|after|error)|text_shown)$/.test(name)) return undefined;
    const common = { session: textAt(event, 'session_id'), cwd: maybeTextAt(event, 'cwd') };
    if (name === 'session_start') return { ...common, kind: 'start', isResumed: event.is_resumed === true };
    if (name === 'session_end') return { ...common, kind: 'end' };
    if (name === 'prompt') return { ...common, kind: 'prompt', message: messageOf(event) };
    if (name === GATE) return { ...common, kind: 'before', call: callOf(event) };
    const call = sourceOf(event);
    if (name === 'text_shown')
      return { ...common, kind: 'result', call, output: event.result, isRepeat: event.is_repeat === true };
    return { ...common, kind: 'after', call, status: statusOf(event, call), output: event.result };
  },
  stop(ruling) {
    const waiting = ruling.kind === 'deny' ? ruling.waitingRequest : undefined;
    const toast = waiting && `A call needs your approval. In another terminal, run: carapace approve ${waiting}`;
    return { decision: 'deny', reason: ruling.reason, toast };
  },
  inform(event, notice) {
    // A script may parse this result, so it is not marked as untrusted. The script's own result is, if it repeats the suspect text.
    const result = changedOutput(event.result, event.is_in_script ? { ...notice, mark: undefined } : notice);
    return { context: notice.context, result };
  },
};

function callOf(event: Json): ToolCall {
  const [id, tool] = [maybeTextAt(event, 'call_id'), textAt(event, 'tool')];
  const cwd = maybeTextAt(event, 'cwd') ?? '.';
  const tools = toolsIn({ cwd, worktree: maybeTextAt(event, 'worktree') ?? cwd });
  const reading = readBuiltIn(tools, tool, objectAt(event, 'args'));
  return { id, tool, ...reading, ...(reading.operation || reading.profile ? {} : serverOf(tool, event.servers)) };
}

/**
 * The call that a result counts as coming from. A subagent's report must not get the standing of a file that its prompt
 * referred to, such as AGENTS.md.
 */
function sourceOf(event: Json): ToolCall {
  const tool = textAt(event, 'tool');
  if (tool !== 'task' && !event.is_repeat) return callOf(event);
  return { id: maybeTextAt(event, 'call_id'), tool, args: objectAt(event, 'args'), operation: lookOnly() };
}

/**
 * Gives an MCP tool the name that it has in the other hosts. opencode joins a server's name and its tool's with one `_`, which
 * both may hold, so the longest server that fits is taken.
 */
function serverOf(tool: string, servers: unknown): Partial<ToolCall> {
  const [server] = (Array.isArray(servers) ? servers.map(String) : [])
    .filter((name) => tool.startsWith(`${name.replace(/[^\w-]/g, '_')}_`))
    .sort((a, b) => b.length - a.length);
  if (server === undefined) return {};
  const shortName = tool.slice(server.length + 1);
  return { tool: fullToolName(server, shortName), server, shortName };
}

/** A command that was ended, or that timed out, has no exit code. */
function statusOf({ hook_event_name, is_interrupted, exit }: Json, { operation }: ToolCall): CallStatus {
  if (hook_event_name === 'tool_error') return is_interrupted ? 'partial' : 'failure';
  if (operation?.kind !== 'run' || exit === 0) return 'success';
  return typeof exit === 'number' ? 'failure' : 'partial';
}
