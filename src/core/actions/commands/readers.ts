import type { ProgramCall } from '../shell/call.ts';
import { type Options, readOptions } from '../shell/options.ts';
import { derivedFrom, ENVIRONMENT, isKnown, SECRET, UNKNOWN } from '../unknown.ts';
import { hasWildcard } from '../wildcards.ts';
import type { CommandTable } from './topic.ts';

const CONTENT_PRINTERS = `less more most bat batcat nl tac rev od xxd hexdump hd strings cut paste join comm fold fmt column pr expand
  unexpand tr iconv zcat bzcat xzcat diff sdiff colordiff cmp base32 envsubst`;
const GREP_VALUE_OPTIONS = `-e -f -m -A -B -C -d -D -g -t -T -j -M --regexp --file --max-count --include --exclude --exclude-dir --glob --iglob
  --type --type-not --context --after-context --before-context --max-depth --replace --sort --pre`;

/** Programs that read files. Their handlers record whether the content is shown. */
export const READERS: CommandTable = {
  readers: [
    CONTENT_PRINTERS.trim().split(/\s+/).join('|'),
    'cat|head|tail|sort|uniq|base64|grep|egrep|fgrep|zgrep|rg|ag|ack|sed|jq|yq|ls|tree|stat|file|wc|du|df|md5sum|sha1sum|sha256sum|shasum|cksum',
    'ps|pgrep|top|free|uptime|lsof|lsblk|blkid|lscpu|ss|netstat|printenv',
  ],
  handlers: {
    cat: (call) => contentOf(call, readOptions(call.args).operands),
    [CONTENT_PRINTERS](call) {
      const options = readOptions(call.args, call.program === 'cut' ? '-d -f -c -b' : '');
      // `cut -d= -f1 .env` prints only the names of the settings, so it discloses no secret.
      if (
        options.last('-d') === '=' &&
        options.last('-f') === '1' &&
        options.operands.every((file) => /(?:^|\/)\.env[\w.]*$/.test(file)) &&
        call.stdin === undefined
      )
        return UNKNOWN;
      const files = call.program === 'tr' ? [] : options.operands;
      return derivedFrom(contentOf(call, files, call.program.includes('diff') && options.has('-r')));
    },
    'head tail sort uniq'(call) {
      const options = readOptions(
        call.args,
        call.program === 'sort' ? '-k -t -o -S' : call.program === 'uniq' ? '' : '-n -c',
      );
      for (const output of options.all('-o --output')) call.touch('write', output);
      return filteredOutput(contentOf(call, options.operands), !options.has('-c --bytes'));
    },
    base64(call) {
      const options = readOptions(call.args, '-w -b -o');
      const input = contentOf(call, options.operands);
      return options.has('-d -D --decode') && isKnown(input)
        ? Buffer.from(input, 'base64').toString()
        : derivedFrom(input);
    },
    'grep egrep fgrep zgrep rg ag ack': grep,
    'sed gsed': sed,
    'awk gawk mawk nawk': awk,
    'jq yq'(call) {
      const options = readOptions(call.args, '-f --from-file --indent');
      const named = new Set(
        call.args.flatMap((arg, index) =>
          /^--(?:arg|argjson)$/.test(arg) ? call.args.slice(index + 1, index + 3) : [],
        ),
      );
      const files = options.operands
        .filter((operand) => !named.has(operand))
        .slice(options.has('-f --from-file') ? 0 : 1);
      return editOrShow(call, files, call.program === 'yq' && options.has('-i --inplace'));
    },
    ls({ args }) {
      const options = readOptions(args);
      if (options.has('-l -R')) return UNKNOWN;
      const names = options.operands.length > 0 ? options.operands : ['*'];
      return names.map((name) => (hasWildcard(name) || options.has('-d') ? `${name}\n` : `${UNKNOWN}\n`)).join('');
    },
    'vi vim nvim view nano emacs ed ex'(call) {
      // An editor can run commands too.
      call.awaitsCommands();
      for (const file of readOptions(call.args, '-c').operands) {
        call.touch('read', file);
        call.touch('write', file, { appends: true });
      }
    },
  },
};

function contentOf(call: ProgramCall, files: readonly string[], recursive = false): string {
  return files.length > 0 ? files.map((file) => call.read(file, { recursive })).join('') : call.input;
}

/**
 * Models a filter's output as its whole input. That is safe for a list of names. In text with quotes, dropping a line
 * can change the meaning of the rest, so the output is unknown.
 */
function filteredOutput(input: string, keepsLinesWhole: boolean): string {
  return keepsLinesWhole && !/['"\\]|<</.test(input) ? input : derivedFrom(input);
}

function editOrShow(call: ProgramCall, files: readonly string[], inPlace: boolean): string {
  if (!inPlace) return derivedFrom(contentOf(call, files));
  for (const file of files) {
    // The script holds any new prose. An edit of settings is judged by the whole command, which shows more.
    const change = /\.(?:mdc?|txt)$/i.test(file)
      ? call.args.filter((arg) => !files.includes(arg)).join(' ')
      : undefined;
    call.touch('write', file, { appends: true, change });
  }
  return '';
}

function grep(call: ProgramCall): string {
  const options = readOptions(call.args, GREP_VALUE_OPTIONS);
  const files = options.operands.slice(options.has('-e -f --regexp --file --files') ? 0 : 1);
  const isGrep = call.program.endsWith('grep');
  const recursive = !isGrep || options.has('-r -R --recursive');
  const roots = files.length === 0 && recursive && call.stdin === undefined ? ['.'] : files;
  for (const program of options.all('--pre')) call.run([program, ...roots]);
  if (options.has('-l -L -c -q --files-with-matches --count --quiet --files')) {
    for (const root of roots) call.touch('use', root);
    return UNKNOWN;
  }
  // Unlike grep, the other search programs skip hidden files by default.
  const seesHidden = recursive && (isGrep || options.has('--hidden -u -.'));
  const filters = options.all('--include -g --glob').filter((filter) => !filter.startsWith('!'));
  const paths =
    filters.length > 0 && recursive
      ? roots.flatMap((root) => [root, ...filters.map((filter) => `${root}/**/${filter}`)])
      : roots;
  const input =
    paths.length > 0
      ? paths.map((path) => call.read(path, { recursive: seesHidden && filters.length === 0 })).join('')
      : (call.stdin ?? '');
  if (input.includes(ENVIRONMENT) && /secret|token|password|key/i.test(options.operands[0] ?? '')) return SECRET;
  return paths.length > 0 ? derivedFrom(input) : filteredOutput(input, !options.has('-o --only-matching'));
}

function programAndFiles(options: Options, inline: string): { program: string; files: readonly string[] } {
  if (options.has(`${inline} -f --file`)) return { program: options.all(inline).join('\n'), files: options.operands };
  return { program: options.operands[0] ?? '', files: options.operands.slice(1) };
}

function sed(call: ProgramCall): string {
  // `-i.bak` carries a suffix, and BSD's `-i ''` an empty one.
  const args = call.args.map((arg) => arg.replace(/^(-[nErsuz]*i)[^-]*$/, '$1')).filter((arg) => arg !== '');
  const options = readOptions(args, '-e -f --expression --file');
  const { program, files } = programAndFiles(options, '-e --expression');
  const [, verb, operand] = /^(?:\d+|\$)?([erw]) +(\S[^\n]*)$/.exec(program) ?? [];
  if (verb === 'e' && operand) call.runScript(operand);
  else if (operand) call.touch(verb === 'w' ? 'write' : 'read', operand);
  return editOrShow(call, files, options.has('-i --in-place'));
}

function awk(call: ProgramCall): string {
  const options = readOptions(call.args, '-F -v -f -e -i --file --source');
  const { program, files } = programAndFiles(options, '-e --source');
  for (const [, literal, rest] of program.matchAll(/\bsystem ?\( ?(?:"((?:[^"\\]|\\.){0,4096})")?( ?\))?/g)) {
    call.runScript((literal ?? '').replace(/\\(.)/g, '$1') + (rest ? '' : UNKNOWN));
  }
  return editOrShow(
    call,
    files.filter((file) => !/^\w+=/.test(file)),
    options.last('-i') === 'inplace',
  );
}
