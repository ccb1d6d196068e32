import type { Replacement } from '../../core/actions/tools/tool-call.ts';
import { isObject } from '../../core/text/json.ts';
import { maybeTextAt, textAt } from '../shared/event-fields.ts';
import type { BuiltInTools, Json } from '../shared/hook-protocol.ts';
import { lookOnly, searchOf } from '../shared/tools.ts';

const replacement = (edit: Json): Replacement => ({
  before: textAt(edit, 'old_string'),
  after: textAt(edit, 'new_string'),
  everywhere: edit.replace_all === true,
});

export const TOOLS: BuiltInTools = {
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
    AskUserQuestion EnterPlanMode ExitPlanMode ListMcpResourcesTool SendMessage SendUserMessage`]: lookOnly,
};
