import {
  type CallToolResult,
  type InputRequiredResult,
  McpServer,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { messageOf } from '../../core/text/display.ts';
import type { Answer, Request } from '../../engine/approvals/requests.ts';
import { VERSION } from '../../engine/build.ts';
import { clientSession } from '../../engine/client-session.ts';
import { commandCall, statusOfCommand } from '../../engine/commands/command-call.ts';
import type { ExecutionResult } from '../../engine/commands/execution.ts';
import { type Channel, SessionSandbox } from '../../engine/commands/sandboxed.ts';
import { BASH_INPUT, readInput } from '../../engine/inputs.ts';
import type { ToolOutput } from '../../engine/lifecycle/index.ts';
import { leaveSession, runCall } from '../../engine/lifecycle/index.ts';
import type { Runtime } from '../../engine/runtime.ts';
import type { AgentSession } from '../../engine/session.ts';
import { hookCallIdIn } from '../../hosts/index.ts';
import { endingLines, KeptOutput } from '../views/command-output.ts';
import { logError } from '../views/process.ts';
import { textForModel } from '../views/untrusted.ts';
import { canShowForms, Elicitations } from './elicitation.ts';
import { advertised, onSignal } from './serving.ts';
import { StdioTransport } from './transport.ts';

const DESCRIPTION =
  "Runs a shell command in a sandbox, after checking it against the user's rules. It starts in the workspace, which it can " +
  'change; use relative paths. By default it has no network and no credentials. Whatever it starts ends with it.';

type Reply = CallToolResult | InputRequiredResult;

/** Serves one tool, `bash`, on stdin and stdout until the client closes. */
export function serveBash(runtime: Runtime, cwd: string): void {
  let server: McpServer | undefined;
  const session = clientSession(runtime, {
    door: 'sandbox',
    agent: () => server?.server.getClientVersion()?.name,
    cwd,
  });
  const tool = new BashTool(session);
  const create = (): McpServer => {
    const created = new McpServer(
      { name: 'carapace-sandbox', version: VERSION },
      { capabilities: { tools: { listChanged: false } } },
    );
    const definition = {
      title: 'Run a command in the sandbox',
      description: DESCRIPTION,
      inputSchema: advertised(BASH_INPUT),
    };
    created.registerTool('bash', definition, (args, context) =>
      tool.call(args as Record<string, unknown>, context, canShowForms(created, context)),
    );
    return created;
  };
  serveStdio(() => (server = create()), { transport: new StdioTransport(), onerror: logError });
  process.stdin.once('end', () => tool.close({ afterCalls: true }));
  onSignal(() => tool.close({ afterCalls: false }));
}

class BashTool {
  readonly #session: AgentSession;
  readonly #sandbox: SessionSandbox;
  readonly #elicitations = new Elicitations<Promise<Reply>>();
  readonly #running = new Map<Promise<unknown>, AbortController>();

  constructor(session: AgentSession) {
    this.#session = session;
    this.#sandbox = new SessionSandbox(session, logError);
  }

  async call(args: Record<string, unknown>, context: ServerContext, canAsk: boolean): Promise<Reply> {
    try {
      return await (this.#elicitations.resume(context) ?? this.#start(args, context, canAsk));
    } catch (error) {
      return { content: [{ type: 'text', text: messageOf(error) }], isError: true };
    }
  }

  /**
   * With `afterCalls`, running commands get time to finish, since a client that closed its input may still be reading.
   */
  async close({ afterCalls }: { afterCalls: boolean }): Promise<void> {
    const cancelAll = (): void => this.#running.forEach((cancel) => void cancel.abort());
    const timer = setTimeout(cancelAll, afterCalls ? LINGER_MS : 0);
    await Promise.allSettled(this.#running.keys());
    clearTimeout(timer);
    await this.#sandbox.close();
    try {
      leaveSession(this.#session);
    } catch (error) {
      logError(error);
    }
  }

  /**
   * Starts a command. If it needs approval, this request returns the question, and the one with the answer gets the
   * result.
   */
  #start(args: Record<string, unknown>, context: ServerContext, canAsk: boolean): Promise<Reply> {
    const cancel = new AbortController();
    const follow = ({ mcpReq: { signal } }: ServerContext): (() => void) => {
      const abort = (): void => cancel.abort();
      signal.addEventListener('abort', abort);
      return () => signal.removeEventListener('abort', abort);
    };
    const unfollow = follow(context);
    return new Promise((resolve, reject) => {
      const elicit = (request: Request): Promise<Answer | undefined> =>
        new Promise((answered) => {
          unfollow();
          cancel.signal.addEventListener('abort', () => answered(undefined));
          const conclude = (answer: Answer | undefined, later: ServerContext): Promise<Reply> => {
            follow(later);
            answered(answer);
            return result;
          };
          resolve(this.#elicitations.ask({ question: { request }, conclude }));
        });
      const result = this.#run(args, context, cancel.signal, canAsk ? elicit : undefined);
      this.#running.set(result, cancel);
      result.then(resolve, reject).finally(() => this.#running.delete(result));
    });
  }

  async #run(
    args: Record<string, unknown>,
    { mcpReq: { _meta } }: ServerContext,
    signal: AbortSignal,
    elicit: ((request: Request) => Promise<Answer | undefined>) | undefined,
  ): Promise<CallToolResult> {
    const session = this.#session;
    const { command, stdin = '', timeout_seconds = Number.POSITIVE_INFINITY } = readInput(BASH_INPUT, args);
    const kept = { stdout: new KeptOutput(), stderr: new KeptOutput() };
    const output = (channel: Channel, chunk: Buffer): undefined => void kept[channel].add(chunk);
    const timeoutSeconds = Math.min(timeout_seconds, session.runtime.config().config.sandbox.timeoutSeconds);
    const call = await commandCall(this.#sandbox, command, stdin);
    const execute = async (): Promise<ToolOutput & ExecutionResult> => {
      const executed = await this.#sandbox.execute({ command, input: stdin, output, signal, timeoutSeconds });
      const stderr = String(kept.stderr);
      const printed = `${String(kept.stdout)}${stderr && `\n[stderr]\n${stderr}`}`;
      return { ...executed, output: printed, status: statusOfCommand(executed) };
    };
    const outcome = await runCall(session, call, execute, {
      elicit,
      signal,
      asHookSaw: { id: hookCallIdIn(_meta), args },
    });
    if (outcome.kind === 'deny') return { content: [{ type: 'text', text: outcome.reason }], isError: true };
    return {
      content: [{ type: 'text', text: textForModel(outcome, call, endingLines(outcome)) }],
      isError: outcome.exitCode !== 0,
    };
  }
}

const LINGER_MS = 5000;
