import type { CallStatus } from '../../core/actions/tools/tool-call.ts';
import type { Message } from '../../core/provenance/message.ts';
import { fieldsOf } from '../../core/text/json.ts';
import { splitToolName } from '../../core/text/tool-names.ts';
import { maybeTextAt, objectAt, textAt } from './event-fields.ts';
import type { BuiltInTools, HookEvent, Json } from './hook-protocol.ts';
import { readBuiltIn } from './tools.ts';

// Claude Code's format for hook events and replies, which other hosts have adopted.

/** The reasons with which a session ends when a person types a command. A headless run ends with "other". */
const WAYS_TO_LEAVE: readonly unknown[] = ['prompt_input_exit', 'clear', 'resume', 'logout'];

/** Some hosts reject a reply that has any other key. */
export function permissionReply(permissionDecision: 'ask' | 'deny', permissionDecisionReason: string): object {
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason } };
}

export function preToolUse(tool_name: string, tool_input: Json): Json {
  return { hook_event_name: 'PreToolUse', session_id: 'trial', tool_name, tool_input };
}

export function readClaudeFormat(
  event: Json,
  tools: BuiltInTools,
  messageOf: (prompt: string) => Message,
  laterInputIsUnseen = false,
): HookEvent | undefined {
  const name = textAt(event, 'hook_event_name');
  if (!/^(?:Session(?:Start|End)|UserPromptSubmit|PreToolUse|PostToolUse(?:Failure)?)$/.test(name)) return undefined;
  const common = { session: textAt(event, 'session_id'), cwd: maybeTextAt(event, 'cwd') };
  if (name === 'SessionStart') return { ...common, kind: 'start', isResumed: event.source === 'resume' };
  if (name === 'SessionEnd') return { ...common, kind: 'end', isByUser: WAYS_TO_LEAVE.includes(event.reason) };
  if (name === 'UserPromptSubmit')
    return { ...common, kind: 'prompt', message: messageOf(maybeTextAt(event, 'prompt') ?? '') };
  const tool = textAt(event, 'tool_name');
  const args = objectAt(event, 'tool_input');
  const { server, shortName } = splitToolName(tool);
  const call = {
    id: maybeTextAt(event, 'tool_use_id'),
    tool,
    server,
    shortName,
    laterInputIsUnseen,
    ...readBuiltIn(tools, tool, args),
  };
  return name === 'PreToolUse'
    ? { ...common, kind: 'before', call }
    : { ...common, kind: 'after', call, status: statusOf(name, event), output: event.tool_response ?? event.error };
}

/** A call that was interrupted may have gone through, so its money is not freed. */
function statusOf(name: string, { is_interrupt }: Json): CallStatus {
  if (name !== 'PostToolUseFailure') return 'success';
  return is_interrupt === true ? 'partial' : 'failure';
}

/** Returns the reason if the reply denies a call, and otherwise undefined. */
export function permissionDenialIn(reply: unknown): unknown {
  const { permissionDecision, permissionDecisionReason } = fieldsOf(fieldsOf(reply).hookSpecificOutput);
  return permissionDecision === 'deny' ? permissionDecisionReason : undefined;
}
