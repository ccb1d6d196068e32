import { list } from '../../text/fold.ts';
import type { ProgramCall } from '../shell/call.ts';
import { readOptions } from '../shell/options.ts';
import { CONTAINER_FOLDER } from '../shell/scope.ts';
import { ENVIRONMENT, UNKNOWN } from '../unknown.ts';
import type { CommandTable, Handler } from './topic.ts';

interface Wrapper {
  /** The subcommands that wrap, if the program has others. */
  readonly under?: string;
  /** Options that take a value. */
  readonly valued?: string;
  /** Operands that come before the command. */
  readonly skips?: number;
  /** Options whose value is shell code. */
  readonly code?: string;
  /** Options whose value is the folder to run in. */
  readonly folder?: string;
  /** The words are joined and given to a shell. */
  readonly joins?: true;
  /** The command runs on another machine. */
  readonly remote?: true;
}

/** Programs that run the command in their arguments. */
const TABLE: Record<string, Wrapper> = {
  'sudo doas run0 pkexec': {
    valued: '-u -g -h -p -C -T -R -r -t -U --user --group --host --prompt',
    folder: '-D --chdir',
  },
  'nohup setsid builtin busybox toybox chronic unbuffer caffeinate fakeroot eatmydata cross-env coproc noglob nocorrect torsocks':
    {},
  'nice ionice stdbuf exec time proxychains proxychains4 xvfb-run': {
    valued: '-n -c -p -i -o -e -a -f -s --adjustment --class',
  },
  'timeout gtimeout': { valued: '-s -k --signal --kill-after', skips: 1 },
  'taskset chrt chroot gosu su-exec setarch faketime': { skips: 1 },
  flock: { valued: '-w -E --timeout', skips: 1, code: '-c --command' },
  'strace ltrace valgrind unshare nsenter systemd-run firejail prlimit': { valued: '-o -e -p -s -t -u -E' },
  'su runuser sg': { valued: '-s -g -G -u --shell', skips: 1, code: '-c --command' },
  script: { valued: '-t', skips: 1, code: '-c --command' },
  'nix-shell': { code: '--run --command' },
  'watch entr': { valued: '-n --interval', joins: true },
  'nodemon watchexec': { code: '-x --exec' },
  'npx bunx pnpx uvx': { valued: '-p --package --from --with --python', code: '-c --call' },
  npm: { under: 'exec x run', valued: '-p -w --package --workspace', code: '-c --call', folder: '--prefix' },
  'pnpm yarn bun': { under: 'exec dlx x run *', valued: '-F --filter --package', folder: '-C --dir --cwd' },
  'uv poetry pipenv pdm hatch rye pipx pixi': {
    under: 'run',
    valued: '-p -e --with --python --extra --group --env-file --project --package',
    folder: '--directory',
  },
  'conda mamba micromamba': { under: 'run', valued: '-n -p --name --prefix', folder: '--cwd' },
  'bundle composer asdf rbenv pyenv nvm fnm volta mise stack opam': { under: 'exec x run' },
  'direnv aws-vault': { under: 'exec', skips: 1 },
  'dotenv dotenvx env-cmd op doppler infisical railway devbox': {
    under: 'run *',
    valued: '-e -f -c -p -v --env-file --config --project --env',
  },
  heroku: { under: 'run', valued: '-a -r --app --remote', joins: true, remote: true },
  'fly flyctl gcloud vagrant': { valued: '-a --app --zone', code: '-C -c --command', remote: true, skips: 99 },
  tmux: {
    under: 'new new-session new-window neww split-window run-shell send-keys send',
    valued: '-s -t -n -c -x -y -L -S',
    joins: true,
  },
  screen: { valued: '-S -c -p' },
};

export const WRAPPERS: CommandTable = {
  readers: ['env|nice|time|timeout|nohup|stdbuf|xargs'],
  handlers: {
    ...Object.fromEntries(
      Object.entries(TABLE).map(([names, wrapper]): [string, Handler] => [names, (call) => unwrap(call, wrapper)]),
    ),
    command(call) {
      const options = readOptions(call.args, '', { inOrder: true });
      return options.has('-v -V') ? `${options.operands[0]}\n` : call.run(options.operands);
    },
    env(call) {
      const options = readOptions(call.args, '-u -C -S -P --unset --chdir --split-string', { inOrder: true });
      const inner = call.inFolder(options.last('-C --chdir'));
      const split = options.last('-S --split-string');
      if (split !== undefined) return inner.runScript([split, ...options.operands].join(' '));
      const words = options.operands.filter((word, index) => word !== '-' || index > 0);
      return words.every(isAssignment) ? ENVIRONMENT : runWithVariables(inner, words);
    },
    xargs,
    // A key that is pressed in another pane could answer the confirmation box.
    'tmux screen xdotool ydotool wtype'(call) {
      const reachesDesktop = /^[xyw]/.test(call.program);
      const pressesKeys =
        reachesDesktop || call.args.some((arg) => /^(?:send-keys|send|paste-buffer|stuff)$/.test(arg));
      if (pressesKeys && call.context.isQueueWatched(reachesDesktop ? undefined : 'terminal'))
        call.hazard('guard.command');
    },
    concurrently(call) {
      for (const code of readOptions(call.args, '-n -c -p --names').operands) call.runScript(code);
    },
    ansible(call) {
      for (const code of readOptions(call.args, '-a -m -i --args').all('-a --args'))
        elsewhere(call, call.context.userHome).runScript(code);
    },
    gcloud: (call) =>
      call.args.includes('ssh') && call.args.includes('--')
        ? elsewhere(call, call.context.userHome).runScript(call.args.slice(call.args.indexOf('--') + 1).join(' '))
        : undefined,
    parallel(call) {
      const { operands } = readOptions(call.args, '-j -P -n -N -S --jobs', { inOrder: true });
      const end = operands.includes(':::') ? operands.indexOf(':::') : operands.length;
      const items = end < operands.length ? operands.slice(end + 1) : itemsOf(call.stdin);
      const template = operands.slice(0, end).join(' ');
      return items
        .map((item) =>
          call.runScript(template.includes('{}') ? template.replaceAll('{}', () => item) : `${template} ${item}`),
        )
        .join('');
    },
    'at batch': (call) => call.runScript(call.stdin ?? '', { stdin: undefined }),
  },
};

function unwrap(
  call: ProgramCall,
  { under, valued = '', skips = 0, code = '', folder = '', joins, remote }: Wrapper,
): string | undefined {
  const takesValue = `${valued} ${code} ${folder}`;
  const outer = readOptions(call.args, takesValue, { inOrder: true });
  const isUnder = under !== undefined && list(under).includes(outer.operands[0] ?? '');
  if (under !== undefined && !isUnder && !under.endsWith('*')) return undefined;
  const options = isUnder ? readOptions(outer.operands.slice(1), takesValue, { inOrder: true }) : outer;
  const moved = call.inFolder(options.last(folder) ?? outer.last(folder));
  const inner = remote ? elsewhere(moved) : moved;
  const script = code === '' ? undefined : (skips > 0 ? readOptions(call.args, takesValue) : options).last(code);
  if (script !== undefined) return inner.runScript(script);
  const words = options.operands.slice(options.has('-u') && call.program === 'runuser' ? 0 : skips);
  const command = words.filter((word, index) => word !== '--' || index > (call.program === 'npm' ? 1 : 0));
  // `sudo -s` and `su` with no command are shells that read their input.
  if (command.length === 0 && !options.has('-l -v -k -ls --version'))
    return /^(?:sudo|su|doas|script|screen|tmux|nix-shell|chroot)$/.test(call.program) ? inner.run(['sh']) : undefined;
  if (command.length === 0) return undefined;
  if (command[0] === '-') return inner.run(['python', ...command]);
  // `pnpm build` and `npm run lint` name a script or a subcommand. Only a program that can do harm is read as one.
  const mayBeScript = /^(?:npm|pnpm|yarn|bun)$/.test(call.program) && (!isUnder || outer.operands[0] === 'run');
  if (mayBeScript && (call.shell.familiarity(command[0] ?? '') !== 'risky' || command[0] === 'rm')) return undefined;
  return joins
    ? inner.runScript(command.filter((word) => !/^(?:Enter|C-m)$/.test(word)).join(' '))
    : runWithVariables(inner, command);
}

/** The same call on another machine, starting in `folder` there. */
export function elsewhere(
  call: ProgramCall,
  folder = CONTAINER_FOLDER,
  mounts?: readonly (readonly [string, string])[],
): ProgramCall {
  const scope = call.scope.process();
  scope.machine = mounts && !call.scope.machine ? { mounts } : {};
  scope.folders = [folder];
  return call.with(call.args, { scope });
}

function isAssignment(word: string): boolean {
  return /^\w+=/.test(word);
}

function runWithVariables(call: ProgramCall, words: readonly string[]): string {
  const start = words.findIndex((word) => !isAssignment(word));
  if (start === 0) return call.run(words);
  const scope = call.scope.child();
  for (const word of words.slice(0, start)) {
    const name = word.slice(0, word.indexOf('='));
    scope.set(name, [word.slice(name.length + 1)]);
    scope.export(name);
  }
  return start < 0 ? '' : call.run(words.slice(start), { scope });
}

function itemsOf(input: string | undefined, separator = /\n/): string[] {
  const items = (input ?? UNKNOWN)
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
  return items.length > 0 ? items : [UNKNOWN];
}

function xargs(call: ProgramCall): string {
  const options = readOptions(call.args, '-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs', {
    inOrder: true,
  });
  const file = options.last('-a --arg-file');
  const input = file === undefined ? call.stdin : call.read(file);
  const command = options.operands.length > 0 ? options.operands : ['echo'];
  const marker = options.last('-I -J --replace') ?? (options.has('-i --replace') ? '{}' : undefined);
  if (marker) {
    return itemsOf(input)
      .map((item) =>
        call.run(
          command.map((word) => word.replaceAll(marker, () => item)),
          { stdin: undefined },
        ),
      )
      .join('');
  }
  const items = options.has('-0 -d --null --delimiter')
    ? itemsOf(input)
    : itemsOf(input).flatMap((line) => line.match(/"[^"]*"|'[^']*'|\S+/g) ?? []);
  return call.run([...command, ...items.map((item) => item.replace(/^(["'])(.*)\1$/, '$2'))], { stdin: undefined });
}
