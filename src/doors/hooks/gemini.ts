import { visibleText } from '../../core/text/hidden.ts';
import { isObject } from '../../core/text/json.ts';
import {
  type BuiltInTools,
  contextReply,
  type Host,
  LOOKS,
  maybeTextAt,
  objectAt,
  operationOf,
  rewrittenText,
  searchOf,
  textAt,
  typedIn,
} from './event.ts';

const TOOLS: BuiltInTools = {
  run_shell_command: (args) => ({
    kind: 'run',
    command: textAt(args, 'command'),
    folder: maybeTextAt(args, 'dir_path', 'directory'),
  }),
  read_file: (args) => ({ kind: 'read', paths: [textAt(args, 'file_path', 'absolute_path')] }),
  read_many_files: (args) => ({
    kind: 'read',
    paths: [args.include ?? [], args.paths ?? []].flat().map(String),
    recursive: true,
  }),
  'grep_search search_file_content': (args) =>
    searchOf(maybeTextAt(args, 'dir_path', 'path'), maybeTextAt(args, 'include_pattern', 'include')),
  write_file: (args) => ({ kind: 'write', path: textAt(args, 'file_path'), content: textAt(args, 'content') }),
  replace: (args) => ({
    kind: 'edit',
    path: textAt(args, 'file_path'),
    replacements: [{ before: textAt(args, 'old_string'), after: textAt(args, 'new_string'), everywhere: true }],
    isSought: true,
  }),
  web_fetch: (args) => ({
    kind: 'fetch',
    text: [maybeTextAt(args, 'url'), textAt(args, 'prompt', 'url')].filter(Boolean).join(' '),
  }),
  google_web_search: (args) => ({ kind: 'search', query: textAt(args, 'query') }),
  [`glob list_directory write_todos ask_user activate_skill enter_plan_mode exit_plan_mode get_internal_docs invoke_agent update_topic
    list_background_processes read_background_output complete_task`]: LOOKS,
};

export const GEMINI: Host = {
  // Its prompt hides the reason, and a headless run waits at it for ever.
  canAsk: false,
  tools: TOOLS,
  read(event) {
    const name = textAt(event, 'hook_event_name');
    if (!/^(?:Session(?:Start|End)|BeforeAgent|(?:Before|After)Tool)$/.test(name)) return undefined;
    const where = { session: textAt(event, 'session_id'), cwd: maybeTextAt(event, 'cwd') };
    if (name.startsWith('Session')) return { ...where, kind: name === 'SessionStart' ? 'start' : 'end' };
    if (name === 'BeforeAgent') return { ...where, kind: 'turn', prompt: typedIn(event) };
    const tool = textAt(event, 'tool_name');
    const args = objectAt(event, 'tool_input');
    const mcp = isObject(event.mcp_context) ? event.mcp_context : undefined;
    const call = mcp
      ? { id: undefined, tool, args, server: textAt(mcp, 'server_name'), shortName: textAt(mcp, 'tool_name') }
      : { id: undefined, tool, args, operation: operationOf(TOOLS, tool, args) };
    if (name === 'BeforeTool') return { ...where, kind: 'before', call };
    return {
      ...where,
      kind: 'after',
      call,
      result: isObject(event.tool_response) && event.tool_response.error ? 'failure' : 'success',
      output: event.tool_response,
    };
  },
  reply: ({ reason }) => ({ decision: 'deny', reason }),
  inform(event, { context, rewrite }) {
    // Gemini fences every result itself, and reports a replaced one as an error. That is worth it only to take text out.
    const output = isObject(event.tool_response) ? event.tool_response.llmContent : undefined;
    const reason = rewrite && rewrittenText(output, visibleText);
    return reason === undefined ? contextReply(event, context) : { decision: 'block', reason: `${context}\n${reason}` };
  },
};
