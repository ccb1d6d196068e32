import { isObject } from '../../core/text/json.ts';
import { splitToolName } from '../../core/text/tool-names.ts';
import type { Result } from '../../engine/lifecycle/after-call.ts';
import type { Replacement } from '../../engine/lifecycle/enforce.ts';
import {
  type BuiltInTools,
  contextReply,
  type HookEvent,
  type Host,
  type Json,
  LOOKS,
  maybeTextAt,
  objectAt,
  operationOf,
  rewritten,
  searchOf,
  textAt,
  typedIn,
} from './event.ts';

const replacement = (edit: Json): Replacement => ({
  before: textAt(edit, 'old_string'),
  after: textAt(edit, 'new_string'),
  everywhere: edit.replace_all === true,
});

const TOOLS: BuiltInTools = {
  'Bash PowerShell': (args) => ({ kind: 'run', command: textAt(args, 'command') }),
  Monitor: (args) => (args.command === undefined ? undefined : { kind: 'run', command: textAt(args, 'command') }),
  'Read NotebookRead': (args) => ({ kind: 'read', paths: [textAt(args, 'file_path', 'notebook_path')] }),
  Grep: (args) => searchOf(maybeTextAt(args, 'path'), maybeTextAt(args, 'glob')),
  Write: (args) => ({ kind: 'write', path: textAt(args, 'file_path'), content: textAt(args, 'content') }),
  Edit: (args) => ({ kind: 'edit', path: textAt(args, 'file_path'), replacements: [replacement(args)] }),
  MultiEdit: (args) => ({
    kind: 'edit',
    path: textAt(args, 'file_path'),
    replacements: [args.edits].flat().filter(isObject).map(replacement),
  }),
  NotebookEdit: (args) => ({
    kind: 'edit',
    path: textAt(args, 'notebook_path'),
    replacements: [{ before: '', after: maybeTextAt(args, 'new_source') ?? '' }],
  }),
  WebFetch: (args) => ({ kind: 'fetch', text: textAt(args, 'url') }),
  WebSearch: (args) => ({ kind: 'search', query: textAt(args, 'query') }),
  [`Glob LS LSP Agent Task Skill ToolSearch TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop BashOutput KillShell
    AskUserQuestion EnterPlanMode ExitPlanMode ListMcpResourcesTool SendMessage SendUserMessage`]: LOOKS,
};

export const CLAUDE_CODE: Host = {
  canAsk: true,
  tools: TOOLS,
  read: (event) => readClaudeShaped(event, TOOLS),
  reply: ({ kind, reason }) => permissionReply(kind === 'prompt' ? 'ask' : 'deny', reason),
  inform: (event, { context, rewrite }) =>
    contextReply(
      event,
      context,
      rewrite && event.tool_response ? { updatedToolOutput: rewritten(event.tool_response, rewrite) } : {},
    ),
};

/** Codex takes over these shapes. It rejects a reply that has any other key. */
export function permissionReply(permissionDecision: 'ask' | 'deny', permissionDecisionReason: string): object {
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason } };
}

export function readClaudeShaped(event: Json, tools: BuiltInTools, laterInputIsUnseen = false): HookEvent | undefined {
  const name = textAt(event, 'hook_event_name');
  if (!/^(?:Session(?:Start|End)|UserPromptSubmit|PreToolUse|PostToolUse(?:Failure)?)$/.test(name)) return undefined;
  const where = { session: textAt(event, 'session_id'), cwd: maybeTextAt(event, 'cwd') };
  if (name.startsWith('Session')) return { ...where, kind: name === 'SessionStart' ? 'start' : 'end' };
  if (name === 'UserPromptSubmit') return { ...where, kind: 'turn', prompt: typedIn(event) };
  const tool = textAt(event, 'tool_name');
  const args = objectAt(event, 'tool_input');
  const { server, shortName } = splitToolName(tool);
  const call = {
    id: maybeTextAt(event, 'tool_use_id'),
    tool,
    args,
    server,
    shortName,
    laterInputIsUnseen,
    operation: operationOf(tools, tool, args),
  };
  return name === 'PreToolUse'
    ? { ...where, kind: 'before', call }
    : { ...where, kind: 'after', call, result: resultOf(name, event), output: event.tool_response ?? event.error };
}

/** A call that was interrupted, or timed out, may have gone through, so its money is not freed. */
function resultOf(name: string, { is_interrupt, error, tool_response: response }: Json): Result {
  if (name === 'PostToolUseFailure')
    return is_interrupt === true || /timed? ?out/i.test(String(error)) ? 'partial' : 'failure';
  return isObject(response) && response.isError === true ? 'failure' : 'success';
}
