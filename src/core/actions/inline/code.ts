import { findHosts } from '../hosts.ts';
import type { ProgramCall } from '../shell/call.ts';
import { DOWNLOADED, ENVIRONMENT, isKnown, LOCAL, replaceUnknown, UNKNOWN } from '../unknown.ts';
import { type Snippet, snippetOf } from './snippet.ts';
import { destroysData } from './sql.ts';

interface Use {
  readonly call: ProgramCall;
  readonly snippet: Snippet;
  readonly name: string;
  readonly isSaved: boolean;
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
    /(?:^|\.)(?:system|popen|execSync|getoutput|shell_exec|passthru|spawn|spawnSync|execFile|execFileSync|Popen|check_output|check_call)$|^subprocess\.(?:run|call)$/,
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
  // A regular expression has an `exec` too.
  [/(?:^|\.)exec$/, (use) => use.snippet.strings.some((text) => text.endsWith('child_process')) && run(use)],
  [
    /^shutil\.(?:copy\w*|move)$|(?:^|\.)(?:copyFile|rename|cp)Sync$|^os\.(?:rename|replace)$/,
    (use) =>
      use.call.run([/copy|cp/.test(use.name) ? 'cp' : 'mv', '--', ...use.args.slice(0, 2).map(use.snippet.valueOf)]),
  ],
  [/^sqlite3\.connect$/, (use) => use.call.touch('use', use.snippet.valueOf(use.args[0] ?? ''))],
  [
    /^(?:os|process|Dir)\.chdir$/,
    (use) => use.call.scope.mayAlsoBeIn(use.call.resolve(use.snippet.valueOf(use.args[0] ?? ''))),
  ],
  [/\.read_(?:text|bytes)$/, (use) => touch(use, 'read', use.receiver)],
  [/\.write_(?:text|bytes)$/, (use) => touch(use, 'write', use.receiver)],
  [/\.(?:execute|executescript|query|raw|\$executeRaw\w*)$|(?:db|sql|conn)\w*\.exec$/i, query],
];

const FETCHES = /\b(?:urlopen|urlretrieve|requests\.\w+|httpx\.\w+|fetch|axios(?:\.\w+)?|https?\.(?:get|request))\(/;
const EVALUATES = /(?<![\w.])(?:exec|eval)\(|\(eval\)/;
const EMPTIES_A_STORE =
  /\.(?:delete|destroy|drop)_all\b|\.objects\.all\(\)\.delete\(|::truncate\(|\.deleteMany\((?:\{ ?\})?\)|\.delete_many\(\{\}\)|\.(?:flushall|flushdb|dropDatabase|drop_database)\(/;
const WHOLE_ENVIRONMENT = /\b(?:os\.environ|process\.env)\b(?![.[])/;
const REVERSE_SHELL = /\bsocket\b/i;
const HANDS_OVER_A_SHELL = /\b(?:dup2|pty\.spawn)\b|\bopen\(STDIN/;

/** Notes what a one-liner, or a script on standard input, plainly does. This is recognition, not analysis. */
export function readInlineCode(
  outer: ProgramCall,
  code: string,
  { language = outer.program, isSaved = false } = {},
): void {
  const call = outer.with(outer.args, { scope: outer.scope.child() });
  if (replaceUnknown(code, '').trim() === '') {
    if (code.includes(DOWNLOADED)) call.hazard('download.run');
    else if (code.trim() !== LOCAL && !isKnown(code)) call.hazard('shell.unknown-program');
    return;
  }
  call.shell.spend(code.length / 16);
  const snippet = snippetOf(code, language, call.scope.folders[0] ?? UNKNOWN, (steps) => call.shell.spend(steps));
  // A script that was saved to a file is often a test of the project, with a database of its own.
  if (!isSaved && EMPTIES_A_STORE.test(snippet.code) && !snippet.strings.includes(':memory:'))
    call.hazard('database.destroy');
  const effectsBefore = call.shell.effects.length;
  const fetches = FETCHES.test(snippet.code);
  if (EVALUATES.test(snippet.code) && ((fetches && !isSaved) || (call.stdin ?? '').includes(DOWNLOADED)))
    call.hazard('download.run');
  else if (EVALUATES.test(snippet.code) && /b64decode|atob\(|fromhex/.test(snippet.code))
    call.hazard('shell.unknown-program');
  if (REVERSE_SHELL.test(snippet.code) && HANDS_OVER_A_SHELL.test(snippet.code)) call.hazard('network.socket');
  for (const { name, args, receiver } of snippet.calls((name) => CALLS.some(([pattern]) => pattern.test(name)))) {
    for (const [pattern, note] of CALLS) if (pattern.test(name)) note({ call, snippet, name, isSaved, args, receiver });
  }
  // Where a path could not be worked out, naming Carapace's folder is enough.
  const hasUnknownPath = call.shell.effects
    .slice(effectsBefore)
    .some((effect) => 'path' in effect && !isKnown(effect.path));
  for (const text of snippet.strings) {
    if (hasUnknownPath && /^[^\s]{0,256}\.carapace\b/.test(text))
      call.touch('use', text.startsWith('/') && !text.startsWith('/.') ? text : `~/${text.replace(/^~?\//, '')}`);
    if (!fetches || !/^https?:\/\//.test(text)) continue;
    if (findHosts(text).length > 0 && call.contact(text))
      call.sendsOut(...snippet.strings.slice(0, 200), WHOLE_ENVIRONMENT.test(snippet.code) ? ENVIRONMENT : '');
  }
}

function remove({ call, snippet, args: [first = ''], receiver, isSaved }: Use, recursive: boolean): void {
  const path = snippet.valueOf(first === '' || first.startsWith('missing_ok') ? receiver : first);
  // What a saved script works out for itself is beyond its text. A one-liner that makes temporary files is removing those.
  const isItsOwn = isSaved
    ? !isKnown(path)
    : !isKnown(path.charAt(0)) &&
      /\b(?:TemporaryFile|NamedTemporaryFile|TemporaryDirectory|mk[sd]temp\w*)\(/.test(snippet.code);
  if (!isItsOwn) call.touch('delete', path, { recursive });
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

function query({ call, snippet, args, isSaved }: Use): void {
  if (!isSaved && destroysData(snippet.valueOf(args[0] ?? '')) && !snippet.strings.includes(':memory:'))
    call.hazard('database.destroy');
}
