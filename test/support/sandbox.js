import { readdirSync, readFileSync } from 'node:fs';
import { CLI, connect } from './carapace.js';

/** A client of `carapace sandbox mcp`. `bash` gives the text of its answer, and whether the command succeeded. */
export async function connectToBash(options) {
  const { client, pid } = await connect({ args: [CLI, 'sandbox', 'mcp'], ...options });
  const bash = async (command, more, requestOptions) => {
    const { content, isError } = await client.callTool(
      { name: 'bash', arguments: { command, ...more } },
      requestOptions,
    );
    return { text: content[0].text, ok: !isError };
  };
  return { bash, client, pid };
}

/** A duration that no other process on this machine sleeps for. */
export const uniqueSeconds = () => `${100_000 + Math.floor(Math.random() * 800_000)}`;

/** How many processes, in any namespace, are sleeping for that long. */
export function sleepers(seconds) {
  const commandOf = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
    } catch {
      return '';
    }
  };
  return readdirSync('/proc').filter((pid) => commandOf(pid).endsWith(`sleep\0${seconds}\0`)).length;
}
