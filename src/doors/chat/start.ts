import { text } from 'node:stream/consumers';
import { Refusal } from '../../core/text/refusal.ts';
import { entriesOf, findConversation } from '../../engine/chat/conversations.ts';
import { serversInFile } from '../../engine/chat/rules.ts';
import type { Runtime } from '../../engine/runtime.ts';
import type { ChatSetup } from './chat.ts';
import { KEY_VARIABLES, type ModelFlags, resolveEndpoint } from './model/endpoint.ts';
import { lastEndpointIn } from './model/saved-endpoint.ts';

export interface ChatFlags extends ModelFlags {
  readonly prompt?: string;
  /** A conversation's id, or `true` for this folder's latest conversation. */
  readonly resume?: string | true;
  readonly allow?: readonly string[];
  readonly mcpConfig?: readonly string[];
}

/** Returns the exit code. */
export async function startChat(runtime: Runtime, flags: ChatFlags): Promise<number> {
  const { chat: settings } = runtime.config().config;
  const env = { ...process.env };
  const saved = flags.resume
    ? findConversation(runtime, process.cwd(), flags.resume === true ? undefined : flags.resume)
    : undefined;
  const endpoint = resolveEndpoint(
    flags,
    { ...settings, ...(saved && lastEndpointIn(entriesOf(runtime, saved).entries)) },
    env,
  );
  removeKeysFromEnvironment(runtime, [...KEY_VARIABLES, endpoint.key?.variable ?? '']);
  const servers = Object.assign({}, settings.mcpServers, ...(flags.mcpConfig ?? []).map(serversInFile));
  const setup: ChatSetup = {
    runtime: { ...runtime, adminDoor: 'chat' },
    endpoint,
    env,
    servers,
    allowed: flags.allow ?? [],
  };
  if (flags.prompt === undefined && process.stdin.isTTY) {
    if (!process.stdout.isTTY)
      throw new Refusal('The chat needs a terminal. To use it in a pipe, give it a prompt with -p.');
    return (await import('./terminal/app.ts')).runInteractive(setup, saved);
  }
  const prompt = flags.prompt === undefined || flags.prompt === '-' ? await text(process.stdin) : flags.prompt;
  if (prompt.trim() === '')
    throw new Refusal('The prompt is empty. Give one with -p, or start the chat in a terminal.');
  return (await import('./headless.ts')).runHeadless(setup, prompt, saved);
}

/** Ensures that no child process inherits an API key, even if `sandbox.env` names it, and that no record quotes one. */
function removeKeysFromEnvironment({ store }: Runtime, variables: readonly string[]): void {
  for (const variable of variables) {
    store.signer.alsoConceal(process.env[variable]?.trim() ?? '');
    delete process.env[variable];
  }
}
