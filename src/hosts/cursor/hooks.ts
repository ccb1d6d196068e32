import { homedir } from 'node:os';
import { parseOrKeep } from '../../core/actions/tools/arguments.ts';
import type { CallStatus, ToolCall } from '../../core/actions/tools/tool-call.ts';
import { fromUser } from '../../core/provenance/message.ts';
import { fieldsOf } from '../../core/text/json.ts';
import { splitToolName } from '../../core/text/tool-names.ts';
import { maybeTextAt, objectAt, textAt } from '../shared/event-fields.ts';
import type { EventOrigin, HookEvent, HookProtocol, Json } from '../shared/hook-protocol.ts';
import { changedOutput } from '../shared/replies.ts';
import { readBuiltIn } from '../shared/tools.ts';
import { TOOLS } from './tools.ts';

const MCP_PREFIX = 'MCP:';

/** `prompt` is not set, because Cursor accepts an "ask" reply to `preToolUse` and then runs the tool. */
export const HOOKS: HookProtocol = {
  gateEvent: 'preToolUse',
  hidesServers: true,
  tools: TOOLS,
  simpleTools: { shell_command: ['Shell', 'command'], browse_new_domain: ['WebFetch', 'url'] },
  // A hook that is set to fail closed must write something.
  neutralReply: {},
  // Claude Code's events have neither of these keys, and their names begin with a capital.
  isOwnEvent: (event) =>
    ('conversation_id' in event || 'cursor_version' in event) && /^[a-z]/.test(String(event.hook_event_name)),
  eventBefore(tool, tool_input) {
    const { shortName } = splitToolName(tool);
    const tool_name = shortName ? MCP_PREFIX + shortName : tool;
    return { hook_event_name: 'preToolUse', conversation_id: 'trial', tool_name, tool_input };
  },
  read,
  // The documentation gives the second message to the model, but some releases give it only the first.
  stop: ({ reason }) => ({ permission: 'deny', user_message: reason, agent_message: reason }),
  inform(event, notice) {
    // Only the result of an MCP tool can be replaced.
    if (!String(event.tool_name).startsWith(MCP_PREFIX))
      return { additional_context: notice.contextIfUnchanged ?? notice.context };
    return { additional_context: notice.context, updated_mcp_tool_output: changedOutput(outputOf(event), notice) };
  },
};

function read(event: Json): HookEvent | undefined {
  switch (textAt(event, 'hook_event_name')) {
    case 'sessionStart':
      return { ...originOf(event), kind: 'start' };
    // No event follows a compaction, so the goals are recited with the next result.
    case 'preCompact':
      return { ...originOf(event), kind: 'start', isOneWay: true };
    case 'sessionEnd':
      return { ...originOf(event), kind: 'end' };
    case 'beforeSubmitPrompt':
      return {
        ...originOf(event),
        kind: 'prompt',
        message: fromUser(maybeTextAt(event, 'prompt') ?? ''),
        isOneWay: true,
      };
    case 'preToolUse':
      return { ...originOf(event), kind: 'before', call: callOf(event) };
    // `install` uses neither of the next two, since `preToolUse` comes first. A user may have listed the hook there by hand.
    case 'beforeShellExecution':
      return read({
        ...event,
        hook_event_name: 'preToolUse',
        tool_name: 'Shell',
        tool_input: { command: event.command },
      });
    case 'beforeMCPExecution':
      return read({ ...event, hook_event_name: 'preToolUse', tool_name: MCP_PREFIX + textAt(event, 'tool_name') });
    // `postToolUse` gives only the length of a file that was read, and this event gives its text.
    case 'beforeReadFile': {
      const call = callOf({ tool_name: 'Read', tool_input: { file_path: event.file_path } });
      return { ...originOf(event), kind: 'result', call, output: event.content, isRepeat: false, isOneWay: true };
    }
    case 'postToolUse': {
      const [call, output] = [callOf(event), outputOf(event)];
      const hasFailed = call.operation?.kind === 'run' && Number(fieldsOf(output).exitCode ?? 0) !== 0;
      return { ...originOf(event), kind: 'after', call, status: hasFailed ? 'failure' : 'success', output };
    }
    case 'postToolUseFailure':
      return failureOf(event);
    default:
      return undefined;
  }
}

/** A hook starts in `~/.cursor`, and an event's own `cwd` is that of one command, or empty. */
function originOf(event: Json): EventOrigin {
  const [root] = [event.workspace_roots].flat();
  const cwd = typeof root === 'string' && root !== '' ? root : maybeTextAt(event, 'cwd') || homedir();
  return { session: textAt(event, 'conversation_id', 'session_id'), cwd };
}

function callOf(event: Json): ToolCall {
  const tool = textAt(event, 'tool_name');
  const given = objectAt({ tool_input: parsed(event.tool_input ?? {}) }, 'tool_input');
  const useId = maybeTextAt(event, 'tool_use_id');
  // An edit comes as a read and then a write, which may share an id.
  const id = useId ? `${useId} ${tool}` : undefined;
  if (tool.startsWith(MCP_PREFIX)) {
    const server = maybeTextAt(event, 'mcp_server_name') ?? 'mcp';
    return { id, tool, args: given, server, shortName: tool.slice(MCP_PREFIX.length) };
  }
  const args = tool === 'Shell' && event.cwd && !given.cwd ? { ...given, cwd: event.cwd } : given;
  return { id, tool, ...readBuiltIn(TOOLS, tool, args) };
}

function failureOf(event: Json): HookEvent | undefined {
  // Cursor also sends this for a call that a hook or the user refused, which never ran.
  if (event.failure_type === 'permission_denied') return undefined;
  const status: CallStatus = event.failure_type === 'timeout' || event.is_interrupt === true ? 'partial' : 'failure';
  return {
    ...originOf(event),
    kind: 'after',
    call: callOf(event),
    status,
    output: event.error_message,
    isOneWay: true,
  };
}

function outputOf(event: Json): unknown {
  return parsed(event.tool_output);
}

/** Cursor sends results, and some arguments, as JSON inside a string. */
function parsed(value: unknown): unknown {
  return typeof value === 'string' ? parseOrKeep(value) : value;
}
