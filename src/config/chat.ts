import type { Node } from 'jsonc-parser';
import type { Verdict } from '../core/policy/decision.ts';
import {
  choice,
  describeNode,
  flag,
  listOf,
  mapOf,
  matchChoice,
  positive,
  type ReadContext,
  scalar,
  section,
  text,
  toNumber,
} from './fields.ts';
import type { KeyPath } from './problem.ts';

/** Includes `allow` and `deny`, which other agents' settings use for the same verdicts. */
const VERDICTS = { pass: 'pass', ask: 'ask', block: 'block', allow: 'pass', deny: 'block' } as const;

function readVerdict(node: Node, path: KeyPath, context: ReadContext): Verdict {
  const word = matchChoice(node.value, Object.keys(VERDICTS) as (keyof typeof VERDICTS)[]);
  if (!word) context.report('error', node, path, `expected one of pass, ask, block, found ${describeNode(node)}`);
  return word ? VERDICTS[word] : 'ask';
}

/** Does not trim, because spaces and empty strings matter in a program's arguments and environment. */
function readVerbatim(node: Node, path: KeyPath, context: ReadContext): string | undefined {
  if (!node.children) return String(node.value ?? '');
  context.report('error', node, path, `expected text, found ${describeNode(node)}`);
  return undefined;
}

const server = section({
  type: text('`stdio`, `http` or `sse`. Default: by `command` or `url`.'),
  command: text('Starts a stdio server.'),
  args: listOf({ type: 'string' }, "The command's arguments.", readVerbatim),
  env: mapOf({ type: 'string' }, 'Variables for the command.', readVerbatim),
  cwd: text('Where the command runs.'),
  url: text('An HTTP server.'),
  headers: mapOf({ type: 'string' }, 'Sent to the URL.', readVerbatim),
  disabled: flag(false, 'Leaves it out.'),
});

export type ServerEntry = (typeof server)['fallback'];

export const chat = section({
  provider: choice<'auto' | 'openai' | 'anthropic' | 'ollama'>(
    ['auto', 'openai', 'anthropic', 'ollama'],
    'The wire format and the default address. `openai` is any OpenAI-compatible endpoint.',
  ),
  model: text("The model's name."),
  baseUrl: text("The endpoint. Empty: the provider's own."),
  apiKeyEnv: scalar(
    '',
    { description: "The name of the variable that holds the key. Empty: the provider's usual one.", type: 'string' },
    'the NAME of a variable; keep the key itself out of this file',
    (value) => [String(value ?? '').trim()].find((name) => /^(?:[A-Za-z_]\w{0,63})?$/.test(name)),
  ),
  contextWindow: scalar(
    0,
    { description: 'In tokens. 0: 200,000 for Anthropic, 128,000 for OpenAI and 4,096 for Ollama.', type: 'number' },
    'a number of tokens from 1000 up, or 0',
    (value) => [toNumber(value) ?? -1].find((tokens) => tokens === 0 || tokens >= 1000),
  ),
  reasoning: choice<'default' | 'low' | 'medium' | 'high'>(
    ['default', 'low', 'medium', 'high'],
    'How hard the model is asked to think. `default` asks nothing.',
  ),
  mode: choice<'strict' | 'balanced'>(
    ['strict', 'balanced'],
    '`strict` asks before every tool but `read`. `balanced` interrupts only on a finding.',
  ),
  tools: mapOf(
    { enum: Object.keys(VERDICTS) },
    "`pass`, `ask` or `block`, by a tool's full name; `*` is a wildcard. `pass` lifts no finding.",
    readVerdict,
  ),
  maxSteps: positive(100, 'After this many replies to one prompt, the agent stops and waits for you.'),
  mcpServers: mapOf(server.schema, 'MCP servers by name, each with a `command` or a `url`.', (node, path, context) =>
    server.read(node, path, server.fallback, context),
  ),
});
