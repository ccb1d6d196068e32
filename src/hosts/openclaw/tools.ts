import type { Replacement, ToolOperation } from '../../core/actions/tools/tool-call.ts';
import { isObject } from '../../core/text/json.ts';
import { shellQuote } from '../../core/text/shell-quote.ts';
import { maybeTextAt, textAt } from '../shared/event-fields.ts';
import type { BuiltInTools, Json } from '../shared/hook-protocol.ts';
import { lookOnly } from '../shared/tools.ts';
import { SCREEN_TOOLS } from './screen-tools.ts';

const replacement = (edit: Json): Replacement => ({
  before: textAt(edit, 'oldText', 'old_string'),
  after: textAt(edit, 'newText', 'new_string'),
});

export const TOOLS: BuiltInTools = {
  ...SCREEN_TOOLS,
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
    return text === '' ? lookOnly() : { kind: 'type', text };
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
    const urls = named.filter((value) => /^https?:/i.test(value));
    return urls.length > 0 && urls.length === named.length
      ? { kind: 'fetch', text: urls.join(' ') }
      : { kind: 'read', paths: named };
  },
  // These tools change OpenClaw's config without naming the file, so they are judged as edits to it.
  plugins: (args) =>
    /^(?:list|search|info|inspect|status)$/.test(String(args.action)) ? lookOnly() : changeOfConfig(args),
  openclaw: changeOfConfig,
  gateway: (args) => (/^config\.(?:apply|patch|set)$/.test(String(args.action)) ? changeOfConfig(args) : undefined),
  'ls memory_search memory_get sessions_list sessions_history sessions_spawn sessions_send session_status agents_list update_plan tool_search tool_describe':
    lookOnly,
};

/** Turns the tool's `env` argument into `export` lines, so that the rules know what the command's variables hold. */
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
