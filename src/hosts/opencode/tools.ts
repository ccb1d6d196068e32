import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { ToolOperation } from '../../core/actions/tools/tool-call.ts';
import { Refusal } from '../../core/text/refusal.ts';
import { maybeTextAt, textAt } from '../shared/event-fields.ts';
import type { BuiltInTools, Json } from '../shared/hook-protocol.ts';
import { lookOnly, printedBy, searchOf } from '../shared/tools.ts';

/** Where opencode runs. `worktree` is the top of the repository, or `/` outside one. */
export interface Place {
  readonly cwd: string;
  readonly worktree: string;
}

/** A reference such as `@src/a.ts`. It ends at a space, a comma or a backtick, and a full stop at its end is not part of it. */
const REFERENCE = /(?<![\w`])@([^\s`,]+)/g;

export const toolsIn = (place: Place): BuiltInTools => ({
  bash: (args) => ({ kind: 'run', command: textAt(args, 'command'), folder: maybeTextAt(args, 'workdir') }),
  'read lsp': (args) => ({ kind: 'read', paths: [textAt(args, 'filePath')] }),
  grep: (args) => searchOf(searchedPaths(args, place), maybeTextAt(args, 'include'), printedBy(args, false, false, '')),
  write: (args) => ({ kind: 'write', path: textAt(args, 'filePath'), content: textAt(args, 'content') }),
  edit: editOf,
  apply_patch: (args) => ({ kind: 'patch', patch: textAt(args, 'patchText') }),
  webfetch: (args) => ({ kind: 'fetch', text: textAt(args, 'url') }),
  websearch: (args) => ({ kind: 'search', query: textAt(args, 'query') }),
  read_mcp_resource: { type: 'read' },
  // opencode reads each file that a subagent's prompt refers to, and runs no hook for that.
  task(args) {
    const paths = referencesIn(textAt(args, 'prompt'), place);
    return paths.length > 0 ? { kind: 'read', paths } : lookOnly();
  },
  // A script of code mode can only call MCP tools, and each of those calls is checked.
  execute: (args) => (typeof args.code === 'string' ? lookOnly() : undefined),
  // Older versions have this tool, and run no hook for the calls inside it.
  batch(args) {
    if (args.tool_calls === undefined) return undefined;
    throw new Refusal('the calls inside a batch cannot be checked, so make them one by one');
  },
  'glob skill todowrite question plan_exit invalid list_mcp_resources list_mcp_resource_templates': lookOnly,
});

/** With nothing to replace, an edit creates the file. */
function editOf(args: Json): ToolOperation {
  const [path, before, after] = [textAt(args, 'filePath'), textAt(args, 'oldString'), textAt(args, 'newString')];
  if (before === '') return { kind: 'write', path, content: after };
  return { kind: 'edit', path, replacements: [{ before, after, everywhere: args.replaceAll === true }] };
}

/** Given a file, or a path that does not exist, opencode searches the whole folder around it, and so the file too. */
function searchedPaths(args: Json, { cwd }: Place): string[] {
  const path = maybeTextAt(args, 'path') ?? '.';
  try {
    return statSync(resolve(cwd, path)).isDirectory() ? [path] : [dirname(path), path];
  } catch {
    return [dirname(path)];
  }
}

function referencesIn(prompt: string, { worktree }: Place): string[] {
  const names = Array.from(prompt.matchAll(REFERENCE), ([, text = '']) => beforeFullStop(text));
  return [...new Set(names)].filter(Boolean).map((name) => (name.startsWith('~/') ? name : resolve(worktree, name)));
}

/** opencode ends a reference at a dot that no name follows. Only a dot at its very start is exempt. */
function beforeFullStop(text: string): string {
  const end = text.slice(1).search(/\.(?:\.|$)/);
  return end < 0 ? text : text.slice(0, end + 1);
}
