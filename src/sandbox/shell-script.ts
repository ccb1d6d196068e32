import { shellQuote } from '../core/text/shell-quote.ts';
import type { SandboxHandle } from './backend.ts';

// The script that runs inside the sandbox. It is POSIX sh, because an image may have nothing else, and it evaluates one
// line of input at a time.

/**
 * Kills processes that have left their command's process group: orphans that lead a session, or whose session leader
 * has exited. Orphans of a command that is still running are spared. Only built-ins are used, so it works even at the
 * process limit. Orphans are adopted by process 1, or in the native sandbox by the helper that started this shell.
 * There /proc may belong to an outer namespace, so each process is killed by its innermost id.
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

/** Docker's client copies these from its own config into every container. */
export const PROXY_VARIABLES = 'HTTP_PROXY HTTPS_PROXY FTP_PROXY ALL_PROXY NO_PROXY';

/**
 * A shell reads its input one byte at a time, so the code that jobs share is defined here to keep each job's line
 * short. A shell also starts background jobs with SIGINT ignored, which only GNU `env` can undo.
 */
export function shellScript({
  hasOwnProcesses,
  isShared,
}: Pick<SandboxHandle, 'hasOwnProcesses' | 'isShared'>): string {
  return `nl='
'
${hasOwnProcesses ? SWEEP : 'sweep() { :; }'}
${isShared ? `unset ${PROXY_VARIABLES} ${PROXY_VARIABLES.toLowerCase()}` : ''}
shell=$(command -v bash || command -v sh)
apart=$(command -v setsid) || set -m 2>/dev/null
if env --default-signal=INT true; then apart="$apart $(command -v env) --default-signal=INT,QUIT"; fi 2>/dev/null
begin() {
  cd "$1" || exit 125
  carapace_text=$2 carapace_start="$apart $shell" carapace_name=\${shell##*/}
  shift 2
  export "$@"
  exec $carapace_start -c "$carapace_text" "$carapace_name"
}
end() { ended=$1 from=$2; kill -9 "-$1" "$1" 2>/dev/null; sweep; }
follow() {
  job=$!; echo "$1 pid $job" >&2
  wait "$job" 2>/dev/null; code=$?
  end "$job" "$job"
  echo "$1 exit $code"; echo "$1 exit $code" >&2
}
job=
trap '[ -z "$job" ] || end "$job" 2' EXIT
trap exit TERM HUP PIPE
while IFS= read -r line; do eval "$line"; done`;
}

export interface Job {
  readonly command: string;
  /** The working folder, as a path inside the sandbox. */
  readonly folder: string;
  /** Must not be empty, because `export` with no arguments prints the environment. */
  readonly env: Readonly<Record<string, string>>;
  /** Text for the job's stdin. With `true`, the job takes over the shell's own stdin, and the shell exits with it. */
  readonly input: string | true;
  /** Whether stderr is sent to stdout. Two separate pipes do not preserve the order of the output. */
  readonly isMerged: boolean;
}

const quoteOnOneLine = (text: string): string => shellQuote(text).replaceAll('\n', `'"$nl"'`);

/**
 * The line that runs a job. Both outputs end with `MARKER exit CODE`, and stderr starts with `MARKER pid PID`. The
 * environment is passed in this line, so that it shows neither in `ps` nor in the container's settings.
 */
export function jobLine({ command, folder, env, input, isMerged }: Job, marker: string): string {
  const pairs = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const begin = `begin ${[folder, command, ...pairs].map(quoteOnOneLine).join(' ')}${isMerged ? ' 2>&1' : ''}`;
  if (input === true) return `exec 3<&0; ${begin} <&3 3<&- & follow ${marker}; job=; exit\n`;
  const withInput = input === '' ? `${begin} </dev/null` : `printf %s ${quoteOnOneLine(input)} | ${begin}`;
  return `(${withInput} & follow ${marker}) &\n`;
}

/** The line that kills a job, whichever shell in the sandbox started it. */
export const killLine = (pid: number): string => `end ${pid} 2\n`;

/** The line that names the job to kill when the shell's input closes, which happens however Carapace exits. */
export const watchLine = (pid: number | undefined): string => (pid === undefined ? 'job=; wait\n' : `job=${pid}\n`);
