import { clip } from '../../core/text/display.ts';
import { isObject } from '../../core/text/json.ts';
import { shellQuote } from '../../core/text/shell-quote.ts';
import { splitToolName } from '../../core/text/tool-names.ts';
import type { Replacement, ToolOperation } from '../../engine/lifecycle/enforce.ts';
import {
  type BuiltInTools,
  type Host,
  type Json,
  LOOKS,
  maybeTextAt,
  objectAt,
  operationOf,
  rewritten,
  textAt,
  typedIn,
} from './event.ts';

const replacement = (edit: Json): Replacement => ({
  before: textAt(edit, 'oldText', 'old_string'),
  after: textAt(edit, 'newText', 'new_string'),
});

const TOOLS: BuiltInTools = {
  'exec bash': (args) => ({
    kind: 'run',
    command: withEnvironment(args.env) + textAt(args, 'command'),
    folder: maybeTextAt(args, 'workdir'),
  }),
  'process terminal'(args) {
    if (typeof args.command === 'string') return { kind: 'run', command: args.command };
    const keys = [args.keys ?? []]
      .flat()
      .map((key) => (/^(?:Enter|Return|C-m)$/i.test(String(key)) ? '\n' : /^space$/i.test(String(key)) ? ' ' : key));
    const bytes = Buffer.from([args.hex ?? []].flat().map((byte) => Number.parseInt(String(byte), 16)));
    const text = [
      maybeTextAt(args, 'data'),
      maybeTextAt(args, 'text'),
      maybeTextAt(args, 'literal'),
      ...keys,
      bytes,
    ].join('');
    return text === '' ? LOOKS() : { kind: 'type', text };
  },
  read: (args) => ({ kind: 'read', paths: [textAt(args, 'path', 'file_path')] }),
  write: (args) => ({ kind: 'write', path: textAt(args, 'path', 'file_path'), content: textAt(args, 'content') }),
  edit: (args) => ({
    kind: 'edit',
    path: textAt(args, 'path', 'file_path'),
    replacements: [args.edits ?? args].flat().filter(isObject).map(replacement),
  }),
  apply_patch: (args) => ({ kind: 'patch', patch: textAt(args, 'input') }),
  web_fetch: (args) => ({ kind: 'fetch', text: textAt(args, 'url') }),
  web_search: (args) => ({ kind: 'search', query: textAt(args, 'query') }),
  'view_image image pdf': (args) => {
    const named = Object.entries(args)
      .flatMap(([key, value]) => (/path|image|pdf/i.test(key) ? [value].flat() : []))
      .map(String);
    const urls = named.filter((one) => /^https?:/i.test(one));
    return urls.length > 0 && urls.length === named.length
      ? { kind: 'fetch', text: urls.join(' ') }
      : { kind: 'read', paths: named };
  },
  // These change OpenClaw's config, which is a file like any other, though they do not name it.
  plugins: (args) =>
    /^(?:list|search|info|inspect|status)$/.test(String(args.action)) ? LOOKS() : changeOfConfig(args),
  openclaw: changeOfConfig,
  gateway: (args) => (/^config\.(?:apply|patch|set)$/.test(String(args.action)) ? changeOfConfig(args) : undefined),
  'ls memory_search memory_get sessions_list sessions_history sessions_spawn sessions_send session_status agents_list update_plan tool_search tool_describe':
    LOOKS,
};

const ANSWERS: Record<string, 'allow' | 'always' | 'reject'> = {
  'allow-once': 'allow',
  'allow-always': 'always',
  deny: 'reject',
};

/** The events are those that `openclaw-plugin/` hands on. */
export const OPENCLAW: Host = {
  canAsk: true,
  tools: TOOLS,
  unheard: ['start', 'after'],
  read(message) {
    const name = textAt(message, 'hook_event_name');
    if (
      !/^(?:session_(?:start|end)|(?:before|after)_tool_call|after_compaction|before_prompt_build|tool_result|approval_resolved)$/.test(
        name,
      )
    )
      return undefined;
    const [event, context] = [objectAt(message, 'event'), objectAt(message, 'ctx')];
    const where = {
      session: maybeTextAt(context, 'sessionId', 'sessionKey') ?? 'openclaw',
      cwd: maybeTextAt(context, 'workspaceDir'),
    };
    if (/^session|compaction/.test(name)) return { ...where, kind: name === 'session_end' ? 'end' : 'start' };
    if (name === 'before_prompt_build') return { ...where, kind: 'turn', prompt: typedIn(event) };
    if (name === 'approval_resolved') {
      // A time-out or a headless run leaves the request in the queue.
      const answer = ANSWERS[textAt(event, 'decision')];
      return answer && { ...where, kind: 'answered', request: Number(event.request), answer };
    }
    const tool = textAt(event, 'toolName');
    // These only pass calls on. The hook fires again for each real tool.
    const isWrapper = tool === 'tool_call' || event.toolKind === 'code_mode_exec';
    if (isWrapper && name !== 'tool_result') return undefined;
    const args = objectAt(event, 'params');
    const { server, shortName } = splitToolName(tool);
    const id = maybeTextAt(event, 'toolCallId');
    const call = {
      id: id && `${maybeTextAt(event, 'runId')}/${id}`,
      tool,
      args,
      server,
      shortName,
      operation: operationOf(TOOLS, tool, args),
    };
    if (name === 'before_tool_call') return { ...where, kind: 'before', call };
    const { status, deniedReason } =
      isObject(event.result) && isObject(event.result.details) ? event.result.details : ({} as Json);
    if (status === 'blocked' || deniedReason !== undefined) return undefined;
    if (name === 'tool_result') return { ...where, kind: 'shown', call, output: event.result, isRepeat: isWrapper };
    return {
      ...where,
      kind: 'after',
      call,
      result: event.error || status === 'error' ? 'failure' : 'success',
      output: event.wasShown ? undefined : (event.result ?? event.error),
    };
  },
  reply(ruling) {
    if (ruling.kind === 'deny') return { block: true, blockReason: ruling.reason };
    // The Gateway cuts a description at 512 characters, and the end says how to approve.
    const description =
      ruling.reason.length > 512 ? `${clip(ruling.reason, 380)} ${ruling.reason.slice(-130)}` : ruling.reason;
    return {
      requireApproval: { title: 'Carapace', description, severity: ruling.isDanger ? 'critical' : 'warning' },
      request: ruling.request,
    };
  },
  inform({ event }, { context, rewrite }) {
    const content = isObject(event) && isObject(event.result) ? event.result.content : undefined;
    return { context, content: rewrite && content ? rewritten(content, rewrite) : undefined };
  },
};

/** The tool's `env` decides what the command's variables hold. */
function withEnvironment(env: unknown): string {
  const names = Object.entries(isObject(env) ? env : {}).filter(([name]) => /^\w+$/.test(name));
  return names.map(([name, value]) => `export ${name}=${shellQuote(String(value))}\n`).join('');
}

function changeOfConfig(args: Json): ToolOperation {
  return {
    kind: 'edit',
    path: '~/.openclaw/openclaw.json',
    replacements: [{ before: '', after: JSON.stringify(args) }],
  };
}
