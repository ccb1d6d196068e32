import { endSession, recordReturn, startTurn } from '../../guard/after-call.ts';
import { enforce, type InterceptedCall, type Ruling } from '../../guard/enforce.ts';
import { leaveHandoff } from '../../guard/handoff.ts';
import { answerRequest } from '../../guard/requests.ts';
import { leaveRuntime, openRuntime, type Runtime } from '../../guard/runtime.ts';
import { AgentSession } from '../../guard/session.ts';
import { clip, messageOf, printable } from '../../text/display.ts';
import { CLAUDE_CODE } from './claude-code.ts';
import { CODEX } from './codex.ts';
import { type HookEvent, type Host, isObject } from './event.ts';
import { GEMINI } from './gemini.ts';
import { OPENCLAW } from './openclaw.ts';
import { readStdin, writeAll } from './stdio.ts';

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
  let event: HookEvent | undefined;
  try {
    event = host.read(parseEvent(readStdin()));
  } catch (error) {
    return fail(`Carapace denied this, since it could not read the event: ${messageOf(error)}.`, BLOCKING_EXIT);
  }
  if (!event) return 0;
  hasJudgedACommand = event.kind === 'before' && event.call.does?.kind === 'run';
  let ruling: Ruling;
  try {
    const runtime = openRuntime();
    ruling = await handle(runtime, event, name, host);
    leaveRuntime(runtime);
  } catch (error) {
    // Only a call that has not run can be stopped. Blocking any other event would just get in the user's way.
    if (event.kind !== 'before') return fail(`Carapace could not record this: ${messageOf(error)}`, 1);
    ruling = {
      kind: 'deny',
      reason: `Carapace could not check this, so it has not run: ${messageOf(error)} The user can run \`carapace doctor\`.`,
    };
  }
  // Hosts show the reason in a terminal, and it quotes the agent.
  if (ruling.kind !== 'pass')
    writeAll(1, `${JSON.stringify(host.reply({ ...ruling, reason: printable(ruling.reason) }))}\n`);
  return 0;
}

function parseEvent(text: string): Readonly<Record<string, unknown>> {
  let json: unknown;
  try {
    json = JSON.parse(text.trim());
  } catch {
    throw new Error(text.trim() === '' ? 'it is empty' : 'it is not JSON, or is cut short');
  }
  if (!isObject(json)) throw new Error('it is not a JSON object');
  return json;
}

async function handle(runtime: Runtime, event: HookEvent, door: string, { canAsk }: Host): Promise<Ruling> {
  if (event.kind === 'before' && event.call.tool === 'carapace_canary')
    return { kind: 'deny', reason: 'Carapace canary: the hook works.' };
  const session = new AgentSession(runtime, { door, agent: () => door, id: event.session, cwd: event.cwd });
  switch (event.kind) {
    case 'before':
      if (!isOwnTool(event.call)) return enforce(session, event.call, { hostCanAsk: canAsk });
      leaveHandoff(runtime, session.id, event.call.shortName ?? '', event.call.args);
      break;
    case 'after':
      if (!isOwnTool(event.call)) recordReturn(session, event.call, event.result, { hostCanAsk: canAsk });
      break;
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
      break;
    case 'end':
      endSession(session);
  }
  return { kind: 'pass' };
}

/** Another server gains nothing by borrowing a tool's name. */
function isOwnTool({ server = '', shortName = '' }: InterceptedCall): boolean {
  return /^carapace(?:[-_]mcp)?$/i.test(server) && /^carapace_(?:verify|anchor|log|status|review)$/.test(shortName);
}

function fail(message: string, exitCode: number): number {
  writeAll(2, `${printable(clip(message, 1000))}\n`);
  return exitCode;
}
