import { shellQuote } from '../core/text/shell-quote.ts';
import type { Entrance } from './backend.ts';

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

/** Docker's client copies these from its own config into every container. */
export const PROXY_VARIABLES = 'HTTP_PROXY HTTPS_PROXY FTP_PROXY ALL_PROXY NO_PROXY';

/**
 * A shell reads its input a byte at a time, so all that jobs share is here, and their lines are short. It starts
 * background jobs deaf to SIGINT, which only GNU `env` can undo.
 */
export function shellScript({ hasOwnProcesses, isShared }: Pick<Entrance, 'hasOwnProcesses' | 'isShared'>): string {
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
  /** Inside the sandbox. */
  readonly folder: string;
  /** Never empty. */
  readonly env: Readonly<Record<string, string>>;
  /** Text for its stdin. With `true`, it takes over the shell's own, and the shell ends with it. */
  readonly input: string | true;
  /** Its stderr goes to its stdout, since two pipes do not keep the order of what was written. */
  readonly isMerged: boolean;
}

const word = (text: string): string => shellQuote(text).replaceAll('\n', `'"$nl"'`);

/**
 * The line that runs a job. Both outputs end with `MARK exit CODE`, and stderr starts with `MARK pid PID`. The variables
 * travel in it too, so that they show neither in `ps` nor in the container's settings.
 */
export function jobLine({ command, folder, env, input, isMerged }: Job, mark: string): string {
  const pairs = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const begin = `begin ${[folder, command, ...pairs].map(word).join(' ')}${isMerged ? ' 2>&1' : ''}`;
  if (input === true) return `exec 3<&0; ${begin} <&3 3<&- & follow ${mark}; job=; exit\n`;
  const fed = input === '' ? `${begin} </dev/null` : `printf %s ${word(input)} | ${begin}`;
  return `(${fed} & follow ${mark}) &\n`;
}

/** Ends a job, whichever shell of that sandbox started it. */
export const endLine = (pid: number): string => `end ${pid} 2\n`;

/** Names the job that is to end if the shell's input closes, as it does however Carapace dies. */
export const watchLine = (pid: number | undefined): string => (pid === undefined ? 'job=; wait\n' : `job=${pid}\n`);
