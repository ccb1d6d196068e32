import { Refusal } from '../../core/text/refusal.ts';
import { maybeTextAt, textAt } from '../shared/event-fields.ts';
import type { BuiltInTools, Json } from '../shared/hook-protocol.ts';
import { lookOnly, printedBy, searchOf, withRole } from '../shared/tools.ts';

// Cursor publishes the names of these tools, but the arguments only of `Shell`. Its editor and its command line spell some
// of the others differently, so each known spelling is read.

const PATH_KEYS = ['file_path', 'path', 'target_file', 'target_notebook'];
const FOLDER_KEYS = ['target_directory', 'target_directories'];

const pathsUnder = (keys: readonly string[], args: Json): string[] => [
  ...new Set(keys.flatMap((key) => args[key] || []).map(String)),
];

/** It is not known which key Cursor prefers, so a call that gives them different files cannot be judged. */
function pathIn(args: Json): string {
  if (pathsUnder(PATH_KEYS, args).length > 1) throw new Refusal('it names more than one file');
  return textAt(args, ...PATH_KEYS);
}

function searchedPaths(args: Json): string[] {
  const paths = pathsUnder([...PATH_KEYS, ...FOLDER_KEYS], args);
  return paths.length > 0 ? paths : ['.'];
}

export const TOOLS: BuiltInTools = {
  Shell: (args) => ({
    kind: 'run',
    command: textAt(args, 'command'),
    folder: maybeTextAt(args, 'working_directory') || maybeTextAt(args, 'cwd') || undefined,
  }),
  WriteShellStdin: (args) => ({ kind: 'type', text: textAt(args, 'chars') }),
  Read: (args) => ({ kind: 'read', paths: [pathIn(args)] }),
  // A search for file names comes as this tool too.
  Grep: (args) =>
    searchOf(
      searchedPaths(args),
      maybeTextAt(args, 'glob'),
      printedBy(
        args,
        /^(?:files_with_matches|count)$/.test(String(args.output_mode)),
        args['-i'] === true,
        '-A -B -C context multiline',
      ),
    ),
  // An edit usually comes as a write of the whole new file.
  'Write StrReplace EditNotebook'(args) {
    const after = maybeTextAt(args, 'new_string');
    if (after === undefined)
      return { kind: 'write', path: pathIn(args), content: maybeTextAt(args, 'content', 'contents') };
    const before = maybeTextAt(args, 'old_string') ?? '';
    return {
      kind: 'edit',
      path: pathIn(args),
      replacements: [{ before, after, everywhere: args.replace_all === true }],
    };
  },
  Delete(args) {
    // A call that names no file is refused, since there would be nothing to judge.
    pathIn(args);
    return { type: 'delete_file', arguments: { '*': 'none', ...withRole('delete', PATH_KEYS.join(' ')) } };
  },
  'WebFetch Fetch': (args) => ({ kind: 'fetch', text: textAt(args, 'url') }),
  WebSearch: (args) => ({ kind: 'search', query: textAt(args, 'search_term', 'query') }),
  // The role of a resource's URI depends on its scheme, so it is left to be guessed.
  FetchMcpResource: { type: 'read', arguments: withRole('write', 'download_path downloadPath') },
  'Task Glob List ReadLints TodoWrite AskQuestion SwitchMode ListMcpResources': lookOnly,
};
