import { type Command, InvalidArgumentError, Option } from 'commander';
import { printable } from '../../core/text/display.ts';
import type { ChatFlags } from '../chat/start.ts';
import { collect, wholeNumber } from './arguments.ts';
import { type JsonOption, open, report, withRuntime } from './io.ts';

const HELP = `
Settings come from these flags, then from \`chat\` in the config, then from OPENAI_*, ANTHROPIC_* and OLLAMA_HOST.
With -p it exits with 0 when done, 1 on a failure, and 3 if a call needed an approval that it did not get.

Examples:
  carapace chat --provider ollama --model NAME
  carapace chat --base-url http://127.0.0.1:8080/v1 --model NAME
  carapace chat --resume
  carapace chat -p 'Run the tests and say what fails' --allow bash`;

export function addChatCommand(program: Command): void {
  program
    .command('chat')
    .description('a coding agent in this terminal, with the guard and the sandbox built in')
    .option('-p, --prompt <text>', 'answer one prompt, with no terminal; - reads it from stdin')
    .option('--model <name>', "the model's name")
    .option('--base-url <url>', 'an OpenAI-compatible or Anthropic endpoint')
    .addOption(
      new Option('--provider <name>', 'Default: by the model and the URL').choices(['openai', 'anthropic', 'ollama']),
    )
    .option('--api-key-env <name>', "the variable that holds the key. Default: the provider's usual one")
    .option('--context-window <tokens>', "the model's context window", parseTokenCount)
    .addOption(
      new Option('--reasoning <effort>', 'how hard the model thinks').choices(['default', 'low', 'medium', 'high']),
    )
    .option(
      '--allow <tool>',
      'do not ask before this tool; findings and danger still stop it. Can be repeated',
      parseToolNames,
    )
    .option('--mcp-config <file>', 'also use the "mcpServers" of this file. Can be repeated', collect)
    .option('-r, --resume [id]', "go on with a conversation. Default: this folder's latest")
    .option('--list', "list this folder's conversations")
    .option('--json', 'with --list: print JSON')
    .addHelpText('after', HELP)
    .action(async (flags: ChatFlags & JsonOption & { list?: boolean }) => {
      if (flags.list) return listConversations(flags);
      const { startChat } = await import('../chat/start.ts');
      const exitCode = await startChat(open(), flags);
      // The exit is explicit, because an MCP server that ignores the end of its input would keep the process alive.
      process.stdout.write('', () => process.exit(exitCode));
    });
}

function parseToolNames(text: string, earlier: readonly string[] = []): string[] {
  const names = text.trim().split(/\s*,\s*/);
  if (!names.every((name) => /^(?:bash|read|write|edit|mcp__.+)$|\*/i.test(name)))
    throw new InvalidArgumentError('Expected bash, read, write, edit or mcp__SERVER__TOOL; * is a wildcard.');
  return [...earlier, ...names];
}

function parseTokenCount(text: string): number {
  if (wholeNumber(text) < 1000) throw new InvalidArgumentError('Expected 1000 tokens or more.');
  return Number(text);
}

function listConversations(options: JsonOption): Promise<void> {
  return withRuntime(async (runtime) => {
    const { conversationsIn } = await import('../../engine/chat/conversations.ts');
    const saved = conversationsIn(runtime, process.cwd()).map(({ id, changedAt, session, title }) => ({
      id,
      changed: new Date(changedAt).toISOString(),
      session_id: session,
      title,
    }));
    report(options, saved, () =>
      saved.length > 0
        ? saved.map(({ id, changed, title }) =>
            printable(`${id}  ${new Date(changed).toLocaleString('sv').slice(0, 16)}  ${title}`),
          )
        : ['No conversation has been held in this folder.'],
    );
  });
}
