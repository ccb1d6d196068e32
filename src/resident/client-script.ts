import { DELIVERY_VARIABLE, MAX_EVENT_LENGTH, PATIENCE_SECONDS, SLOTS } from './protocol.ts';

/**
 * The part of the launcher that hands a hook's event to the resident. It expects `$node` and `$entry`, and falls through if
 * no resident is serving. `variables` are those that can change a verdict.
 */
export function clientScript(variables: readonly string[]): string {
  const slots = Array.from({ length: SLOTS }, (_, slot) => slot).join(' ');
  const environment = variables.map((name) => `"${name}\${${name}+=$${name}}"`).join(' \\\n          ');
  return `
# Prints "pass", or "reply" and the text to print. Anything else means that the hook must run directly.
ask_resident() {
  exec 2>/dev/null
  umask 077
  set -C
  for slot in ${slots} ''; do
    [ -n "$slot" ] || return
    true >"$channel/$slot.event" && break
  done
  # Opening a pipe for both directions never blocks. Once that end is closed, only the resident can write.
  exec 3<>"$channel/$slot.pipe"
  exec 4<"$channel/$slot.pipe"
  exec 3>&-
  exec 5<>"$channel/requests"
  # A shell cannot read with a time limit, so a second process ends the wait.
  (
    trap 'kill -9 $!; wait; exit' USR1
    /bin/sleep ${PATIENCE_SECONDS} &
    wait
    echo "timeout $$" 1<>"$channel/$slot.pipe" || kill -9 $$
  ) >/dev/null 4<&- 5<&- &
  outcome=gone ticket=
  while read -r word value <&4; do
    case "$word $value" in
      "ticket "*)
        [ -z "$ticket" ] || break
        ticket=$value
        printf '%s\\000' "$ticket" "$entry" "$1" "$PWD" \\
          ${environment} \\
          "$event" >|"$channel/$slot.event" || break
        echo "ask $slot $ticket" >&5
        ;;
      "pass $ticket" | "reply $ticket" | "direct $ticket" | "timeout $$")
        outcome=$word
        break
        ;;
    esac
  done
  kill -USR1 $!
  if [ "$outcome" = pass ]; then
    echo pass
  elif [ "$outcome" = reply ] && reply=$(/bin/cat "$channel/$slot.reply"); then
    printf 'reply %s' "$reply"
  else
    # Emptying the file takes the event back: the resident records no decision on it from now on.
    true >|"$channel/$slot.event"
    echo "after_$outcome $ticket"
  fi
  echo "done $slot $ticket" >&5
  wait
}

if [ "$1" = hook ]; then
  unset event reply answer
  export ${DELIVERY_VARIABLE}=
  # Programs are named by their full paths, because a project can set PATH. A resident in another container sees another disk.
  if [ $# = 2 ] && [ -x "$node" ] && [ -r "$entry" ] && [ -x /bin/cat ] && [ -x /bin/sleep ] &&
    [ -O "$CARAPACE_HOME/resident" ] && { read -r instance pid <"$CARAPACE_HOME/resident/current"; } 2>/dev/null &&
    { [ ! -e /proc/self/ns/mnt ] || [ /proc/self/ns/mnt -ef "/proc/$pid/ns/mnt" ]; }; then
    channel=$CARAPACE_HOME/resident/$instance
    event=$(/bin/cat)
    answer=
    [ \${#event} -gt ${MAX_EVENT_LENGTH} ] || answer=$(ask_resident "$2")
    case $answer in
      pass) exit 0 ;;
      "reply "*)
        printf '%s\\n' "\${answer#reply }" || exit 2
        exit 0
        ;;
    esac
    printf '%s' "$event" 2>/dev/null | ${DELIVERY_VARIABLE}=\${answer#after_} "$node" "$entry" "$@"
    exit
  fi
fi
`;
}
