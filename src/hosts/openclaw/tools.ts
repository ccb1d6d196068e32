import type { Replacement } from '../../core/actions/tools/tool-call.ts';
import { isObject } from '../../core/text/json.ts';
import { shellQuote } from '../../core/text/shell-quote.ts';
import { maybeTextAt, textAt } from '../shared/event-fields.ts';
import type { BuiltInTools, Json } from '../shared/hook-protocol.ts';
import { CHANGES, keptUnder, lookOnly, READS, withRole } from '../shared/tools.ts';
import { AUTOMATION_TOOLS } from './automation-tools.ts';
import { withMedia } from './media.ts';
import { MESSAGE_TOOLS } from './message-tools.ts';
import { NODE_TOOLS } from './node-tools.ts';
import { PLUGIN_TOOLS } from './plugin-tools.ts';
import { SCREEN_TOOLS } from './screen-tools.ts';
import { SETUP_TOOLS } from './setup-tools.ts';

const replacement = (edit: Json): Replacement => ({
  before: textAt(edit, 'oldText', 'old_string'),
  after: textAt(edit, 'newText', 'new_string'),
});

export const TOOLS: BuiltInTools = {
  ...SCREEN_TOOLS,
  ...MESSAGE_TOOLS,
  ...AUTOMATION_TOOLS,
  ...NODE_TOOLS,
  ...SETUP_TOOLS,
  ...PLUGIN_TOOLS,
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
  'web_search x_search': (args) => ({ kind: 'search', query: textAt(args, 'query') }),
  'view_image image pdf': (args) => {
    const named = Object.entries(args)
      .flatMap(([key, value]) => (/path|image|pdf/i.test(key) ? [value].flat() : []))
      .map(String);
    const urls = named.filter((value) => /^https?:/i.test(value));
    return urls.length > 0 && urls.length === named.length
      ? { kind: 'fetch', text: urls.join(' ') }
      : { kind: 'read', paths: named };
  },
  'image_generate music_generate video_generate': (args) =>
    withMedia({ arguments: { '*': 'none' } }, args, 'image images video videos audioRef audioRefs'),
  github_publish: { type: 'api_write', arguments: withRole('message', 'title body') },
  secrets: { actions: { 'list request': READS, delete: { ...CHANGES, type: 'account_change' } } },
  portal: { actions: { list: READS, 'open close': CHANGES } },
  sessions: {
    actions: {
      'cloud_profiles group_list': READS,
      'patch reset assign_owner group_set group_rename group_delete': CHANGES,
      delete: { ...CHANGES, type: 'delete_file', deletes: 'items' },
    },
  },
  // The scratch text becomes part of each later heartbeat's prompt.
  heartbeat_respond: (args) => ({ ...lookOnly(), keeps: keptUnder('schedule', 'scratch', args) }),
  // `tool_search_code` and `wait` run code whose every tool call comes to the hook by itself.
  'sessions_search transcripts code_execution tts tool_search_code wait': READS,
  [`ls memory_search memory_get sessions_list sessions_history sessions_spawn sessions_send sessions_yield session_status
    subagents agents_list agents_wait update_plan get_goal create_goal update_goal progress_card suggest_task dismiss_task
    ask_user structured_output screen theme dashboard show_widget github_identity_status tool_search
    tool_describe`]: lookOnly,
};

/** Turns the tool's `env` argument into `export` lines, so that the rules know what the command's variables hold. */
function withEnvironment(env: unknown): string {
  const names = Object.entries(isObject(env) ? env : {}).filter(([name]) => /^\w+$/.test(name));
  return names.map(([name, value]) => `export ${name}=${shellQuote(String(value))}\n`).join('');
}
