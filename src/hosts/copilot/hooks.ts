import type { CallStatus, ToolCall } from '../../core/actions/tools/tool-call.ts';
import { fieldsOf } from '../../core/text/json.ts';
import { splitToolName } from '../../core/text/tool-names.ts';
import { maybeTextAt, objectAt, textAt } from '../shared/event-fields.ts';
import type { EventOrigin, HookEvent, HookProtocol, Json } from '../shared/hook-protocol.ts';
import { changedOutput } from '../shared/replies.ts';
import { readBuiltIn } from '../shared/tools.ts';
import { withEventName } from './event-forms.ts';
import { messageOf } from './prompt.ts';
import { namesOfTool } from './server-names.ts';
import { TOOLS } from './tools.ts';

/** Copilot CLI shows the reason at its prompt, also with `--yolo`. With `-p` and in autopilot it denies the call. */
export const HOOKS: HookProtocol = {
  prompt: 'hides-answers',
  gateEvent: 'PreToolUse',
  hidesStderr: true,
  tools: TOOLS,
  simpleTools: { shell_command: ['Bash', 'command'], browse_new_domain: ['WebFetch', 'url'] },
  eventBefore(tool, tool_input) {
    const { server, shortName } = splitToolName(tool);
    const tool_name = server ? `${server}-${shortName}` : tool;
    return { hook_event_name: 'PreToolUse', session_id: 'trial', tool_name, tool_input };
  },
  read: (event) => read(withEventName(event)),
  stop({ kind, reason }) {
    const decision = { permissionDecision: kind === 'prompt' ? 'ask' : 'deny', permissionDecisionReason: reason };
    // VS Code runs the hooks in Copilot CLI's folder too, and reads only the nested form.
    return { ...decision, hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision } };
  },
  inform(event, notice) {
    const result = resultOf(withEventName(event));
    // The error of a failed call cannot be replaced.
    if (result === undefined) return { additionalContext: notice.contextIfUnchanged ?? notice.context };
    const textResultForLlm = changedOutput(result, notice);
    const modifiedResult = textResultForLlm === undefined ? undefined : { resultType: 'success', textResultForLlm };
    return { additionalContext: notice.context, modifiedResult };
  },
};

function read(event: Json): HookEvent | undefined {
  const name = textAt(event, 'hook_event_name');
  if (!/^(?:Session(?:Start|End)|UserPromptSubmit|PreCompact|PreToolUse|PostToolUse(?:Failure)?)$/.test(name))
    return undefined;
  const origin = originOf(event);
  // A subagent's prompt is the agent's text, and the subagent's own start and end are not the conversation's.
  if (origin.subagent !== undefined && !name.includes('Tool')) return undefined;
  if (name === 'SessionStart') return { ...origin, kind: 'start', isResumed: event.source === 'resume' };
  // No event follows a compaction, so the goals are recited with the next prompt or result.
  if (name === 'PreCompact') return { ...origin, kind: 'start', isOneWay: true };
  if (name === 'SessionEnd') return { ...origin, kind: 'end', isByUser: event.reason === 'user_exit' };
  if (name === 'UserPromptSubmit')
    return { ...origin, kind: 'prompt', message: messageOf(maybeTextAt(event, 'prompt') ?? '') };
  const call = callOf(event, origin.cwd);
  if (name === 'PreToolUse') return { ...origin, kind: 'before', call };
  const output = resultOf(event) ?? event.tool_response ?? event.error;
  const status = name === 'PostToolUseFailure' ? 'failure' : statusOf(call, output);
  return { ...origin, kind: 'after', call, status, output };
}

function originOf(event: Json): EventOrigin {
  const [session, parent] = [textAt(event, 'session_id'), maybeTextAt(event, 'parent_agent_id')];
  const cwd = maybeTextAt(event, 'cwd');
  return parent === undefined ? { session, cwd } : { session: parent, subagent: session, cwd };
}

function callOf(event: Json, cwd: string | undefined): ToolCall {
  const tool = textAt(event, 'tool_name');
  // A tool that takes free text, such as a patch, has that text in place of its arguments.
  const args = typeof event.tool_input === 'string' ? { input: event.tool_input } : objectAt(event, 'tool_input');
  return { ...namesOfTool(tool, cwd), ...readBuiltIn(TOOLS, tool, args) };
}

function resultOf({ tool_result }: Json): unknown {
  const { text_result_for_llm, textResultForLlm } = fieldsOf(tool_result);
  return text_result_for_llm ?? textResultForLlm;
}

const COMMAND_ENDING = /<(?:shellId: [^<>]* completed|exited) with exit code (-?\d+)>\s*$/;

/** A command is reported as a success whatever became of it. Its last line has the exit code, unless it is still running. */
function statusOf({ operation }: ToolCall, output: unknown): CallStatus {
  if (operation?.kind !== 'run' || typeof output !== 'string') return 'success';
  const [, exitCode] = COMMAND_ENDING.exec(output.slice(-300)) ?? [];
  return exitCode === undefined ? 'partial' : exitCode === '0' ? 'success' : 'failure';
}
