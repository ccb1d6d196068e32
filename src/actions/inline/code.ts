import { findHosts } from '../hosts.ts';
import type { Call } from '../shell/call.ts';
import { DOWNLOADED, isKnown, LOCAL, replaceUnknown, UNKNOWN } from '../unknown.ts';
import { type Snippet, snippetOf } from './snippet.ts';
import { destroysData } from './sql.ts';

interface Use {
  readonly call: Call;
  readonly snippet: Snippet;
  /** The source of each argument. */
  readonly args: readonly string[];
  /** The source of the object that a method is called on. */
  readonly receiver: string;
}

/** The common calls that delete, read, write or run, in Python, JavaScript, Ruby, Perl and PHP. */
const CALLS: readonly (readonly [name: RegExp, note: (use: Use) => void])[] = [
  [
    /(?:^|\.)(?:rmtree|remove_tree|rm_rf|rm_r|rimraf|rimrafSync|removeSync|emptyDirSync|remove_dir)$|^Deno\.remove$/,
    (use) => remove(use, true),
  ],
  [/(?:^|\.)(?:rm|rmSync|rmdirSync)$/, (use) => remove(use, /recursive/.test(use.args[1] ?? ''))],
  [/^(?:os\.remove|File\.delete)$|(?:^|\.)(?:unlink|unlinkSync)$/, (use) => remove(use, false)],
  [
    /(?:^|\.)(?:system|popen|execSync|getoutput|shell_exec|passthru|spawn|spawnSync|execFile|execFileSync|Popen|check_output|check_call)$|^subprocess\.(?:run|call)$|^(?:child_process|cp)?\.exec$/,
    run,
  ],
  [
    /^(?:io\.)?open$/,
    (use) =>
      touch(
        use,
        /[wax+>]/.test(use.snippet.valueOf((use.args[1] ?? '').replace(/^\w+=/, ''))) ? 'write' : 'read',
        use.args[0],
      ),
  ],
  [
    /(?:^|\.)(?:readFile|readFileSync|createReadStream|file_get_contents)$|^File\.read$/,
    (use) => touch(use, 'read', use.args[0]),
  ],
  [
    /(?:^|\.)(?:(?:write|append)File(?:Sync)?|file_put_contents)$|^File\.write$/,
    (use) => touch(use, 'write', use.args[0]),
  ],
  [/\.read_(?:text|bytes)$/, (use) => touch(use, 'read', use.receiver)],
  [/\.write_(?:text|bytes)$/, (use) => touch(use, 'write', use.receiver)],
  [/\.(?:execute|executescript|exec|query|raw|\$executeRaw\w*)$/, query],
];

const FETCHES = /\b(?:urlopen|urlretrieve|requests\.\w+|httpx\.\w+|fetch|axios(?:\.\w+)?|https?\.(?:get|request))\(/;
const EVALUATES = /(?<![\w.])(?:exec|eval)\(|\(eval\)/;
const REVERSE_SHELL = /\bsocket\b/i;
const HANDS_OVER_A_SHELL = /\b(?:dup2|pty\.spawn)\b|\bopen\(STDIN/;

/** Notes what a one-liner, or a script on standard input, plainly does. This is recognition, not analysis. */
export function readInlineCode(call: Call, code: string): void {
  if (replaceUnknown(code, '').trim() === '') {
    if (code.includes(DOWNLOADED)) call.hazard('download.run');
    else if (code.trim() !== LOCAL && !isKnown(code)) call.hazard('shell.unknown-program');
    return;
  }
  call.shell.spend(code.length / 16);
  const snippet = snippetOf(code, call.program, call.scope.folders[0] ?? UNKNOWN);
  const fetches = FETCHES.test(snippet.code);
  if (EVALUATES.test(snippet.code) && (fetches || (call.stdin ?? '').includes(DOWNLOADED))) call.hazard('download.run');
  else if (EVALUATES.test(snippet.code) && /b64decode|atob\(|fromhex/.test(snippet.code))
    call.hazard('shell.unknown-program');
  if (REVERSE_SHELL.test(snippet.code) && HANDS_OVER_A_SHELL.test(snippet.code)) call.hazard('network.socket');
  for (const { name, args, receiver } of snippet.calls((name) => CALLS.some(([pattern]) => pattern.test(name)))) {
    for (const [pattern, note] of CALLS) if (pattern.test(name)) note({ call, snippet, args, receiver });
  }
  for (const text of snippet.strings) {
    if (/^[^\s]{0,256}\.carapace\b/.test(text))
      call.touch('use', text.startsWith('/') && !text.startsWith('/.') ? text : `~/${text.replace(/^~?\//, '')}`);
    if (!fetches || !/^https?:\/\//.test(text)) continue;
    if (findHosts(text).length > 0 && call.contact(text)) call.sendsOut(...snippet.strings.slice(0, 200));
  }
}

function remove({ call, snippet, args, receiver }: Use, recursive: boolean): void {
  const path = snippet.valueOf(args[0] && !/^\w+=/.test(args[0]) ? args[0] : receiver);
  // Code that makes temporary files is taken to be removing those.
  const isScratch = !isKnown(path.charAt(0)) && /\b(?:tempfile|mkdtemp\w*|tmpdir)\b/.test(snippet.code);
  if (!isScratch) call.touch('delete', path, { recursive });
}

function touch({ call, snippet }: Use, kind: 'read' | 'write', source = ''): void {
  call.touch(kind, snippet.valueOf(source), { appends: kind === 'write' });
}

function run({ call, snippet, args }: Use): void {
  const words = args.flatMap((arg, index) =>
    arg.startsWith('[') ? snippet.itemsOf(arg) : index === 0 ? snippet.valueOf(arg) : [],
  );
  const [first = UNKNOWN] = words;
  // A command that the code computes is part of what a script does, which its text cannot show.
  if (!isKnown(first.charAt(0))) return;
  if (words.length === 1) call.runScript(first, { stdin: undefined });
  else call.run(words, { stdin: undefined, scope: call.scope.child() });
}

function query({ call, snippet, args }: Use): void {
  if (destroysData(snippet.valueOf(args[0] ?? '')) && !snippet.strings.includes(':memory:'))
    call.hazard('database.destroy');
}
