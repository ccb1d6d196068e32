/** Shows a desktop notification, if the machine can. `text` must be our own words: it goes into AppleScript. */
export function notifyDesktop(text: string): void {
  const [command, args] =
    process.platform === 'darwin'
      ? ['osascript', ['-e', `display notification ${JSON.stringify(text)} with title "Carapace"`]]
      : ['notify-send', ['--app-name=Carapace', 'Carapace', text]];
  const { spawn } = process.getBuiltinModule('node:child_process');
  // Errors are ignored. The machine may have no desktop, and the denial message carries the same information.
  spawn(command, args, { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}
