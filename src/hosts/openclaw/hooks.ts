import { clip } from '../../core/text/display.ts';
import { fieldsOf, isObject } from '../../core/text/json.ts';
import { splitToolName } from '../../core/text/tool-names.ts';
import { maybeTextAt, objectAt, textAt } from '../shared/event-fields.ts';
import type { HookProtocol, Json } from '../shared/hook-protocol.ts';
import { changedOutput } from '../shared/replies.ts';
import { readBuiltIn } from '../shared/tools.ts';
import { turnOf } from './own-chat.ts';
import { messageOf } from './prompt.ts';
import { TOOLS } from './tools.ts';

const ANSWERS: Record<string, 'allow' | 'always' | 'reject'> = {
  'allow-once': 'allow',
  'allow-always': 'always',
  deny: 'reject',
};

/** These are the events that the plugin in `openclaw-plugin/` forwards. */
export const HOOKS: HookProtocol = {
  prompt: 'reports-answers',
  gateEvent: 'before_tool_call',
  tools: TOOLS,
  simpleTools: { shell_command: ['exec', 'command'], browse_new_domain: ['web_fetch', 'url'] },
  eventBefore: (toolName, params) => ({ hook_event_name: 'before_tool_call', event: { toolName, params }, ctx: {} }),
  read(message) {
    const name = textAt(message, 'hook_event_name');
    if (
      !/^(?:session_(?:start|end)|(?:before|after)_tool_call|after_compaction|before_prompt_build|tool_result|approval_resolved)$/.test(
        name,
      )
    )
      return undefined;
    const [event, context] = [objectAt(message, 'event'), objectAt(message, 'ctx')];
    const common = {
      session: maybeTextAt(context, 'sessionId', 'sessionKey') ?? 'openclaw',
      cwd: maybeTextAt(context, 'workspaceDir'),
    };
    if (name === 'session_end') return { ...common, kind: 'end' };
    if (/^session|compaction/.test(name)) return { ...common, kind: 'start', isOneWay: true };
    if (name === 'before_prompt_build') return { ...common, kind: 'prompt', message: messageOf(event, context) };
    if (name === 'approval_resolved') {
      // A time-out or a headless run leaves the request in the queue.
      const answer = ANSWERS[textAt(event, 'decision')];
      return answer && { ...common, kind: 'answer', request: Number(event.request), answer };
    }
    const outerTool = textAt(event, 'toolName');
    // A wrapper tool only forwards calls, and the hook fires again for each real tool.
    const isWrapper = outerTool === 'tool_call' || event.toolKind === 'code_mode_exec';
    const forwarded = outerTool === 'tool_call' && name === 'before_tool_call' ? forwardedBy(event) : undefined;
    if (isWrapper && !forwarded && name !== 'tool_result') return undefined;
    const { tool, args } = forwarded ?? { tool: outerTool, args: objectAt(event, 'params') };
    const { server, shortName } = splitToolName(tool);
    const id = maybeTextAt(event, 'toolCallId');
    const call = {
      id: id && `${maybeTextAt(event, 'runId')}/${id}`,
      tool,
      server,
      shortName,
      willRecur: forwarded !== undefined,
      ...readBuiltIn(TOOLS, tool, args, turnOf(context)),
    };
    if (name === 'before_tool_call') return { ...common, kind: 'before', call };
    const { status, deniedReason, exitCode } = fieldsOf(fieldsOf(event.result).details);
    // OpenClaw reports a command that exits with an error code as "completed", so the code is checked too.
    const hasFailed = event.error || status === 'error' || (call.operation?.kind === 'run' && exitCode);
    if (status === 'blocked' || deniedReason !== undefined) return undefined;
    if (name === 'tool_result') return { ...common, kind: 'result', call, output: event.result, isRepeat: isWrapper };
    return {
      ...common,
      kind: 'after',
      call,
      status: hasFailed ? 'failure' : 'success',
      // A result that was shown has been remembered already. That of a failure is still needed for its cause.
      output: event.wasShown && !hasFailed ? undefined : (event.result ?? event.error),
      isRepeat: Boolean(event.wasShown),
      isOneWay: true,
    };
  },
  stop(ruling) {
    if (ruling.kind === 'deny') return { block: true, blockReason: ruling.reason };
    // The Gateway cuts a description at 512 characters. The end says how to approve, so the middle is dropped.
    const description =
      ruling.reason.length > 512 ? `${clip(ruling.reason, 380)} ${ruling.reason.slice(-130)}` : ruling.reason;
    return {
      requireApproval: { title: 'Carapace', description, severity: ruling.isDanger ? 'critical' : 'warning' },
      request: ruling.request,
    };
  },
  inform({ event }, notice) {
    const { content } = fieldsOf(fieldsOf(event).result);
    // A wrapper tool shows the model the `details` of the call inside it.
    const { content: maskedOutput, details } = fieldsOf(notice.maskedOutput);
    return { context: notice.context, content: changedOutput(content, { ...notice, maskedOutput }), details };
  },
};

/** The call inside a `tool_call`. Its id is a tool's name, or a catalogue id that ends in one. */
function forwardedBy({ params }: Json): { tool: string; args: Json } | undefined {
  const { id, args } = fieldsOf(params);
  return typeof id === 'string' && isObject(args) ? { tool: id.slice(id.lastIndexOf(':') + 1), args } : undefined;
}
