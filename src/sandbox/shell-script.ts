import { shellQuote } from '../text/shell-quote.ts';

// The shell inside the sandbox, in POSIX sh, since an image may have nothing else. It reads a line at a time.

/**
 * Ends processes that have left their command's group: orphans that lead a session, or whose leader has gone. Orphans of
 * a command that is still running are spared. It uses only built-ins, so it works when no process can be started.
 * Orphans go to process 1, or in the native sandbox to the helper that started this shell. There /proc may be
 * that of an outer namespace, so a process is killed by its innermost id.
 */
const SWEEP = `sweep() {
  again=1 rounds=0
  while [ "$again" ] && [ $((rounds += 1)) -lt 2000 ]; do
    again=
    for entry in /proc/[0-9]*; do
      pid=\${entry#/proc/}
      [ "$pid" -ge "$from" ] && read -r stat <"$entry/stat" || continue
      set -- \${stat##*) }
      [ "$1" = Z ] || [ "$4" -le 1 ] || [ "$4" = "$own" ] && continue
      if [ "$4" != "$ended" ]; then
        [ "$2" = 1 ] || [ "$2" = "$adopter" ] || continue
        [ "$4" = "$pid" ] || [ ! -e "/proc/$4/exe" ] || continue
      fi
      group=$3
      while read -r key ids; do
        case $key in NSpid:) pid=\${ids##*[!0-9]} ;; NSpgid:) group=\${ids##*[!0-9]}; break ;; esac
      done <"$entry/status" || continue
      kill -9 "-$group" "$pid"
      again=1
    done
  done
} 2>/dev/null
read -r stat </proc/self/stat; set -- \${stat##*) }; own=$4 adopter=$(($2 > 1 ? $2 : 1))`;

/** A shell starts its background jobs deaf to SIGINT, which only GNU `env` can undo. */
export function shellScript({ hasOwnProcesses }: { hasOwnProcesses: boolean }): string {
  return `nl='
'
${hasOwnProcesses ? SWEEP : 'sweep() { :; }'}
shell=$(command -v bash || command -v sh)
if command -v setsid >/dev/null; then apart=setsid; else apart=; set -m; fi 2>/dev/null
if env --default-signal=INT true; then signals='env --default-signal=INT,QUIT'; else signals=; fi 2>/dev/null
end() { ended=$1 from=$2; kill -9 "-$1" "$1" 2>/dev/null; sweep; }
job=
trap '[ -z "$job" ] || end "$job" 2' EXIT
trap exit TERM HUP PIPE
while IFS= read -r line; do eval "$line"; done`;
}

export interface Job {
  readonly command: string;
  /** Inside the sandbox. */
  readonly folder: string;
  readonly env: Readonly<Record<string, string>>;
  /** Text for its stdin. With `true`, it takes over the shell's own, and the shell ends with it. */
  readonly input: string | true;
}

const word = (text: string): string => shellQuote(text).replaceAll('\n', `'"$nl"'`);

/** Docker's client copies these from its own config into every container. */
const PROXY_VARIABLES = 'HTTP_PROXY HTTPS_PROXY FTP_PROXY ALL_PROXY NO_PROXY';

/**
 * The line that runs a job. Both outputs end with `MARK exit CODE`, and stderr starts with `MARK pid PID`. The variables
 * travel in it too, so that they show neither in `ps` nor in the container's settings.
 */
export function jobLine(
  { command, folder, env, input }: Job,
  mark: string,
  { isShared }: { isShared: boolean },
): string {
  const unset = isShared ? `unset ${PROXY_VARIABLES} ${PROXY_VARIABLES.toLowerCase()}; ` : '';
  const exports = Object.entries(env).map(([name, value]) => `export ${name}=${word(value)}; `);
  const start = `${unset}${exports.join('')}cd ${word(folder)} || exit 125; exec $apart $signals "$shell" -c ${word(command)} "\${shell##*/}"`;
  const feed = input === true || input === '' ? '' : `printf %s ${word(input)} | `;
  const launch = `${feed}(${start}) ${feed ? '' : input === true ? '<&3 3<&-' : '</dev/null'} & job=$!; echo "${mark} pid $job" >&2`;
  const finish = `wait "$job" 2>/dev/null; code=$?; end "$job" "$job"; echo "${mark} exit $code"; echo "${mark} exit $code" >&2`;
  return input === true ? `exec 3<&0; ${launch}; ${finish}; job=; exit\n` : `(${launch}; ${finish}) &\n`;
}

/** Ends a job, whichever shell of that sandbox started it. */
export const endLine = (pid: number): string => `end ${pid} 2\n`;

/** Names the job that is to end if the shell's input closes, as it does however Carapace dies. */
export const watchLine = (pid: number | undefined): string => (pid === undefined ? 'job=; wait\n' : `job=${pid}\n`);
