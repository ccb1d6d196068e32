import { existsSync } from 'node:fs';
import type { ServerEntry } from '../../config/chat.ts';
import { readConfigFile } from '../../config/file.ts';
import { parseConfig } from '../../config/parse.ts';
import { isError } from '../../config/problem.ts';
import type { Config } from '../../config/spec.ts';
import { resolveToolPath } from '../../core/actions/context.ts';
import type { ChatPermission } from '../../core/policy/chat.ts';
import { type ChatRules, chatRulesFor, routineScopes, settingFor } from '../../core/policy/chat.ts';
import { decodeText } from '../../core/text/encoding.ts';
import { Refusal } from '../../core/text/refusal.ts';
import type { Request } from '../approvals/requests.ts';
import { assess, scopeOf } from '../lifecycle/assess.ts';
import type { InterceptedCall } from '../lifecycle/call.ts';
import type { AgentSession } from '../session.ts';

export type ChatSettings = Config['chat'];
export type { ServerEntry };

/** The terminal agent's own rules for one session: the config's, and the tools that its command line lets pass. */
export class ChatRulebook {
  readonly #session: AgentSession;
  readonly #allowed: ChatRules['tools'];

  constructor(session: AgentSession, allowed: readonly string[]) {
    this.#session = session;
    this.#allowed = Object.fromEntries(allowed.map((tool) => [tool, 'pass']));
  }

  /** The call, to be judged by these rules too. */
  applyTo(call: InterceptedCall): InterceptedCall {
    return { ...call, chat: this.#permissionFor(call.tool) };
  }

  settingFor(tool: string): 'pass' | 'ask' | 'block' {
    return settingFor(tool, chatRulesFor(tool, this.#session.runtime.config().config, this.#permissionFor(tool)));
  }

  /** Whether the agent could read this file unasked, so that telling it about the file gives nothing away. */
  mayRead(path: string): boolean {
    const call = { tool: 'read', args: { path }, operation: { kind: 'read' as const, paths: [path] } };
    return assess(scopeOf(this.#session), this.applyTo(call)).decide(0).verdict === 'pass';
  }

  /** The very file that the rules judge a path to be. */
  fileAt(path: string): string {
    const context = this.#session.context();
    return context.disk.realPath(resolveToolPath(path, context));
  }

  #permissionFor(tool: string): ChatPermission {
    return { isAllowed: settingFor(tool, { isStrict: false, tools: { '*': 'ask', ...this.#allowed } }) === 'pass' };
  }
}

/** The request as the terminal agent's box offers it. */
export function withRoutineScopes(request: Request): Request {
  const { about } = request;
  return { ...request, about: { ...about, scopes: routineScopes(about.findings, about.scopes) } };
}

/** The servers of a file in the usual `{ "mcpServers": … }` shape. */
export function serversInFile(path: string): ChatSettings['mcpServers'] {
  const bytes = readConfigFile(path);
  if (typeof bytes === 'string')
    throw new Refusal(existsSync(path) ? `${path}: ${bytes}.` : `There is no file ${path}.`);
  const { config, problems } = parseConfig(Buffer.from(`{"chat":${decodeText(bytes).text}\n}`));
  const error = problems.find((problem) => isError(problem) && /^(?:$|chat$|chat\.mcpServers)/.test(problem.key));
  if (error) throw new Refusal(`${path} line ${error.line}: ${error.message}.`);
  const servers = config?.chat.mcpServers ?? {};
  if (Object.keys(servers).length === 0) throw new Refusal(`${path} has no servers under "mcpServers".`);
  return servers;
}
