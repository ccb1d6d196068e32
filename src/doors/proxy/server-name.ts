/** Matches runners and generic file names, which do not identify a server. */
const GENERIC_WORD =
  /^(?:|\.+|npx|npm|pnpm|yarn|bunx?|deno|node|tsx|uvx?|pipx|python[\d.]*|docker|podman|env|(?:ba|z)?sh|exec|dlx|run|tool|index|main|__main__|cli|server|mcp|dist|build|src|lib|bin)$/;

/** Names a server after its package, image or script. The version is left out, so that pins survive an update. */
export function nameOfCommand(command: readonly string[]): string {
  const operands = command.filter(
    (word, at) => !/^-|=/.test(word) && !/^(?:-[ev]|--(?:env|volume|mount|with|python))$/.test(command[at - 1] ?? ''),
  );
  const names = operands.flatMap((word, at) => {
    const parts = word.split('/').map((part) => part.replace(/(?<=.)[@:].*$|\.(?:[cm]?[jt]s|py|sh)$/, ''));
    // The folder of an interpreter says nothing of the server.
    return at === 0 && operands.length > 1 ? parts.slice(-1) : parts.reverse();
  });
  const name = names.find((candidate) => !GENERIC_WORD.test(candidate)) ?? 'server';
  return name
    .replace(/[^\w.-]+/g, '-')
    .replace(/^-/, '')
    .slice(0, 64);
}
