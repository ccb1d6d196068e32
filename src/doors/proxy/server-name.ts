/** Words that start a server, or hold one, without saying which. */
const SAYS_NOTHING =
  /^(?:|\.+|npx|npm|pnpm|yarn|bunx?|deno|node|tsx|uvx?|pipx|python[\d.]*|docker|podman|env|(?:ba|z)?sh|exec|dlx|run|tool|index|main|__main__|cli|server|mcp|dist|build|src|lib|bin)$/;

/** A name for a server that was given none: its package, image or script, without the version, so that pins outlast an update. */
export function nameOfCommand(command: readonly string[]): string {
  const operands = command.filter(
    (word, at) => !/^-|=/.test(word) && !/^(?:-[ev]|--(?:env|volume|mount|with|python))$/.test(command[at - 1] ?? ''),
  );
  const names = operands.flatMap((word, at) => {
    const parts = word.split('/').map((part) => part.replace(/(?<=.)[@:].*$|\.(?:[cm]?[jt]s|py|sh)$/, ''));
    // The folder of an interpreter says nothing of the server.
    return at === 0 && operands.length > 1 ? parts.slice(-1) : parts.reverse();
  });
  const name = names.find((one) => !SAYS_NOTHING.test(one)) ?? 'server';
  return name
    .replace(/[^\w.-]+/g, '-')
    .replace(/^-/, '')
    .slice(0, 64);
}
