import { endSession, recordReturn, startTurn } from '../../guard/after-call.ts';
import { enforce, type InterceptedCall, type Ruling } from '../../guard/enforce.ts';
import { leaveHandoff } from '../../guard/handoff.ts';
import { absorbPrompt, absorbResult, absorbUnread, cautionFor, fenced, isFlagged } from '../../guard/provenance.ts';
import { answerRequest } from '../../guard/requests.ts';
import { leaveRuntime, openRuntime, type Runtime } from '../../guard/runtime.ts';
import { AgentSession } from '../../guard/session.ts';
import { clip, messageOf, printable } from '../../text/display.ts';
import { visibleText } from '../../text/hidden.ts';
import { CLAUDE_CODE } from './claude-code.ts';
import { CODEX } from './codex.ts';
import { type HookEvent, type Host, isObject, type Json, type Word } from './event.ts';
import { GEMINI } from './gemini.ts';
import { OPENCLAW } from './openclaw.ts';
import { Oversize, readStdin, writeAll } from './stdio.ts';

const HOSTS = new Map([
  ['claude-code', CLAUDE_CODE],
  ['codex', CODEX],
  ['gemini', GEMINI],
  ['openclaw', OPENCLAW],
]);

/** With a reason on stderr, this is the one exit code that every host takes for a block. */
const BLOCKING_EXIT = 2;

let hasJudgedACommand = false;

/** V8 caches only the functions that have run, so the cache is best taken after the longest path. */
export function isWarm(): boolean {
  return hasJudgedACommand;
}

/** Answers the one event on stdin, and returns the exit code. */
export async function runHook(name: string): Promise<number> {
  const host = HOSTS.get(name);
  if (!host)
    return fail(`Carapace has no hook for "${name}". There are: ${[...HOSTS.keys()].join(', ')}.`, BLOCKING_EXIT);
  let json: Json;
  let event: HookEvent | undefined;
  try {
    json = parseEvent(readStdin());
    event = host.read(json);
  } catch (error) {
    if (error instanceof Oversize) noteOversize(error.start, name);
    return fail(`Carapace denied this, since it could not read the event: ${messageOf(error)}.`, BLOCKING_EXIT);
  }
  if (!event) return 0;
  hasJudgedACommand = event.kind === 'before' && event.call.does?.kind === 'run';
  let answer: Ruling | Word | undefined;
  try {
    const runtime = openRuntime();
    answer = await handle(runtime, event, name, host);
    leaveRuntime(runtime);
  } catch (error) {
    // Only a call that has not run can be stopped. Blocking any other event would just get in the user's way.
    if (event.kind !== 'before') return fail(`Carapace could not record this: ${messageOf(error)}`, 1);
    answer = {
      kind: 'deny',
      reason: `Carapace could not check this, so it has not run: ${messageOf(error)} The user can run \`carapace doctor\`.`,
    };
  }
  if (!answer || ('kind' in answer && answer.kind === 'pass')) return 0;
  // Hosts show the reason in a terminal, and it quotes the agent.
  const reply =
    'kind' in answer ? host.reply({ ...answer, reason: printable(answer.reason) }) : host.inform(json, answer);
  writeAll(1, `${JSON.stringify(reply)}\n`);
  return 0;
}

/** The agent may still read a result that is too large to read here, and size must not be a way around provenance. */
function noteOversize(start: string, door: string): void {
  const [, id] = /"session_?[iI]d": ?"([^"\\]+)"/.exec(start) ?? [];
  if (id === undefined || /"hook_event_name": ?"(?:PreToolUse|BeforeTool|before_tool_call)"/.test(start)) return;
  absorbUnread(new AgentSession(openRuntime(), { door, agent: () => door, id }));
}

function parseEvent(text: string): Json {
  let json: unknown;
  try {
    json = JSON.parse(text.trim());
  } catch {
    throw new Error(text.trim() === '' ? 'it is empty' : 'it is not JSON, or is cut short');
  }
  if (!isObject(json)) throw new Error('it is not a JSON object');
  return json;
}

async function handle(
  runtime: Runtime,
  event: HookEvent,
  door: string,
  { canAsk }: Host,
): Promise<Ruling | Word | undefined> {
  if (event.kind === 'before' && event.call.tool === 'carapace_canary')
    return { kind: 'deny', reason: 'Carapace canary: the hook works.' };
  const session = new AgentSession(runtime, { door, agent: () => door, id: event.session, cwd: event.cwd });
  switch (event.kind) {
    case 'before':
      if (!isOwnTool(event.call)) return enforce(session, event.call, { hostCanAsk: canAsk });
      leaveHandoff(runtime, session.id, event.call.shortName ?? '', event.call.args);
      break;
    case 'after':
      if (isOwnTool(event.call)) break;
      try {
        return wordOn(event.call, absorbResult(session, event.call, event.output));
      } finally {
        recordReturn(session, event.call, event.result, { hostCanAsk: canAsk });
      }
    case 'shown':
      if (isOwnTool(event.call)) break;
      return wordOn(
        event.call,
        event.isRepeat ? isFlagged(session, event.output) : absorbResult(session, event.call, event.output),
      );
    case 'answered': {
      const [scope] = runtime.store.approvals.get(event.request)?.about.scopes ?? [];
      const answer =
        event.answer === 'always' && scope
          ? { kind: event.answer, scope, duration: 'session' as const }
          : { kind: event.answer === 'reject' ? ('reject' as const) : ('allow' as const) };
      answerRequest(runtime, event.request, answer, 'host');
      break;
    }
    case 'start':
      session.begin();
      break;
    case 'turn':
      startTurn(session);
      absorbPrompt(session, event.prompt);
      break;
    case 'end':
      endSession(session);
  }
  return undefined;
}

function wordOn({ tool, does }: InterceptedCall, isUntrusted: boolean): Word | undefined {
  if (!isUntrusted) return undefined;
  // A fence inside a file's text would put the agent's line numbers and edits out.
  return { context: cautionFor(tool), rewrite: does?.kind === 'read' ? visibleText : fenced };
}

/** Another server gains nothing by borrowing a tool's name. */
function isOwnTool({ server = '', shortName = '' }: InterceptedCall): boolean {
  return /^carapace(?:[-_]mcp)?$/i.test(server) && /^carapace_(?:verify|anchor|log|status|review)$/.test(shortName);
}

function fail(message: string, exitCode: number): number {
  writeAll(2, `${printable(clip(message, 1000))}\n`);
  return exitCode;
}
