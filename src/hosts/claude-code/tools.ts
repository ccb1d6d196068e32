import type { Replacement, ToolOperation } from '../../core/actions/tools/tool-call.ts';
import { isObject } from '../../core/text/json.ts';
import { maybeTextAt, textAt } from '../shared/event-fields.ts';
import type { BuiltInTools, Json } from '../shared/hook-protocol.ts';
import { CHANGES, keptUnder, lookOnly, printedBy, READS, searchOf, withRole } from '../shared/tools.ts';
import { skillOf } from './skills.ts';

const replacement = (edit: Json): Replacement => ({
  before: textAt(edit, 'old_string'),
  after: textAt(edit, 'new_string'),
  everywhere: edit.replace_all === true,
});

const OUTLIVES_SESSION: ToolOperation = { kind: 'hazard', rule: 'system.schedule' };

const isSet = (flag: unknown): boolean => flag === true || flag === 'true';

export const TOOLS: BuiltInTools = {
  Bash: (args) => ({ kind: 'run', command: textAt(args, 'command') }),
  PowerShell: (args) => ({ kind: 'run', command: textAt(args, 'command'), language: 'powershell' }),
  Monitor: (args) =>
    args.command === undefined
      ? { arguments: { '*': 'none', 'ws.url': 'url' } }
      : { kind: 'run', command: textAt(args, 'command') },
  'Read NotebookRead': (args) => ({ kind: 'read', paths: [textAt(args, 'file_path', 'notebook_path')] }),
  Grep: (args) =>
    searchOf(
      maybeTextAt(args, 'path'),
      maybeTextAt(args, 'glob'),
      printedBy(
        args,
        /^(?:files_with_matches|count)$/.test(String(args.output_mode ?? 'files_with_matches')),
        args['-i'] === true,
        '-A -B -C context multiline',
      ),
    ),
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
  Skill: (args) => skillOf(maybeTextAt(args, 'skill') ?? '', maybeTextAt(args, 'args') ?? ''),
  SlashCommand: (args) => skillOf(...(textAt(args, 'command').split(/ (.*)/s, 2) as [string, string])),
  WebFetch: (args) => ({ kind: 'fetch', text: textAt(args, 'url') }),
  WebSearch: (args) => ({ kind: 'search', query: textAt(args, 'query') }),
  // The role of a resource's URI depends on its scheme, so it is left to be guessed.
  'ReadMcpResourceTool ReadMcpResourceDirTool': { type: 'read' },
  // A scheduled prompt leads to calls that are judged when it runs. A durable one outlives the session, like a crontab's.
  CronCreate: (args) => ({
    ...(isSet(args.durable) ? OUTLIVES_SESSION : CHANGES),
    keeps: keptUnder('schedule', 'prompt', args),
  }),
  ScheduleWakeup: (args) => ({ ...lookOnly(), keeps: keptUnder('schedule', 'prompt', args) }),
  CronDelete: CHANGES,
  // A trigger starts an agent in the cloud, where no hook of this machine sees its calls.
  RemoteTrigger: (args) => ({
    keeps: keptUnder('schedule', 'prompt content text message', args),
    ...(/^create/.test(String(args.action))
      ? OUTLIVES_SESSION
      : { actions: { 'list get list_runs get_run_log': READS, 'update run': CHANGES } }),
  }),
  // An artifact's `url` is its address in the user's own account.
  Artifact: ({ action = 'publish' }) => {
    if (/^(?:list|read|list_types|status|list_assets|watch|unwatch)$/.test(String(action))) return READS;
    if (action === 'read_asset') return { arguments: { '*': 'none', out_dir: 'write' } };
    if (action === 'delete_asset') return { ...CHANGES, type: 'delete_file', deletes: 'items' };
    return { type: 'api_write', arguments: { '*': 'none', ...withRole('read', 'file_path file_paths') } };
  },
  Projects: (args) => ({
    keeps: args.method === 'project_write' ? { store: 'memory', content: maybeTextAt(args, 'content') } : undefined,
    actionArgument: 'method',
    actions: {
      'project_info project_read project_search project_memory_list project_memory_read': READS,
      project_write: { type: 'api_write', arguments: { '*': 'none', local_path: 'read' } },
      project_delete: { ...CHANGES, type: 'delete_file', deletes: 'items' },
    },
  }),
  // A workflow's script is JavaScript that starts subagents, whose own calls are checked.
  Workflow: { type: 'read', arguments: { '*': 'none', scriptPath: 'read' } },
  EnterWorktree: { arguments: { '*': 'none' } },
  // Without `discard_changes`, the host refuses to remove a worktree that has uncommitted files or unmerged commits.
  ExitWorktree: (args) =>
    args.action === 'remove' && isSet(args.discard_changes)
      ? { kind: 'hazard', rule: 'git.discard' }
      : { arguments: { '*': 'none' } },
  // A notification goes to the user's own device.
  'ReadNotifications PushNotification': READS,
  [`Glob LS LSP Agent Task ToolSearch TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop BashOutput KillShell
    AskUserQuestion EnterPlanMode ExitPlanMode ListMcpResourcesTool SendMessage SendUserMessage RefreshMcpTools
    ListAgents CronList ReportFindings ProposeSkills ProposeGoal ShowOnboardingRolePicker OfferChromeSetup`]: lookOnly,
};
