import type { ToolOperation } from '../../core/actions/tools/tool-call.ts';
import { Refusal } from '../../core/text/refusal.ts';
import { maybeTextAt, textAt } from '../shared/event-fields.ts';
import type { BuiltInTools, Json } from '../shared/hook-protocol.ts';
import { CHANGES, keptUnder, lookOnly, printedBy, READS, searchOf } from '../shared/tools.ts';

const MIXED_ARGUMENTS = 'it mixes the arguments of two tools, so send only those that this tool takes';

const view = (args: Json): ToolOperation => ({ kind: 'read', paths: [textAt(args, 'path')] });

const create = (args: Json): ToolOperation => ({
  kind: 'write',
  path: textAt(args, 'path'),
  content: maybeTextAt(args, 'file_text'),
});

/**
 * A hook is told of every tool that edits under one name, so the arguments say which of them it is. Each tool ignores the
 * arguments of the others, so a call that mixes them could be judged as one tool and run as another.
 */
function edit(args: Json): ToolOperation {
  const hasPatch = Boolean(args.input || args.patch);
  if (hasPatch && args.path) throw new Refusal(MIXED_ARGUMENTS);
  if (hasPatch || args.path === undefined) return { kind: 'patch', patch: textAt(args, 'input', 'patch') };
  const isViewOrCreate = args.command === 'view' || args.command === 'create';
  if (isViewOrCreate && (args.old_str || args.new_str)) throw new Refusal(MIXED_ARGUMENTS);
  if (args.command === 'view') return view(args);
  if (args.command === 'create') return create(args);
  const replacement = { before: maybeTextAt(args, 'old_str') ?? '', after: maybeTextAt(args, 'new_str') ?? '' };
  return { kind: 'edit', path: textAt(args, 'path'), replacements: [replacement] };
}

function grep(args: Json): ToolOperation {
  const folders = [args.paths ?? [], args.path ?? []].flat().map(String);
  const printed = printedBy(args, args.output_mode !== 'content', args['-i'] === true, '-A -B -C multiline');
  return searchOf(folders.length > 0 ? folders : '.', maybeTextAt(args, 'glob'), printed);
}

/** Hooks get Claude Code's name for a tool that has a counterpart there. Transcripts keep Copilot CLI's own. */
export const TOOLS: BuiltInTools = {
  'Bash bash': (args) => ({ kind: 'run', command: textAt(args, 'command') }),
  powershell: (args) => ({ kind: 'run', command: textAt(args, 'command'), language: 'powershell' }),
  'write_bash write_powershell': (args) => ({ kind: 'type', text: textAt(args, 'input') }),
  'Read view': view,
  'Write create': create,
  'Edit edit apply_patch str_replace_editor': edit,
  'Grep grep rg': grep,
  'WebFetch web_fetch': (args) => ({ kind: 'fetch', text: textAt(args, 'url') }),
  'WebSearch web_search': (args) => ({ kind: 'search', query: textAt(args, 'query') }),
  // These show what a command printed or what other sessions read, which may be anyone's text.
  'read_bash read_powershell session_store_sql read_inbox': READS,
  // A schedule ends with the session, and the calls that its prompt leads to are judged when it runs.
  manage_schedule: (args) => ({ ...lookOnly(), keeps: keptUnder('schedule', 'prompt', args) }),
  store_memory: (args) => ({ ...CHANGES, keeps: keptUnder('memory', 'subject fact reason', args) }),
  // A new extension is an empty frame until the agent edits it, and that edit asks.
  'vote_memory extensions_manage extensions_reload open_canvas': CHANGES,
  // `sql` works on the session's own list of tasks, and cannot attach another database.
  [`Glob glob Agent task read_agent list_agents write_agent AskUserQuestion ask_user TodoWrite update_todo sql skill lsp
    list_bash stop_bash list_powershell stop_powershell report_intent task_complete exit_plan_mode list_canvas_capabilities
    fetch_copilot_cli_documentation`]: lookOnly,
};
