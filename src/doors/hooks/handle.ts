import { visibleText } from '../../core/text/hidden.ts';
import { Refusal } from '../../core/text/refusal.ts';
import { answerRequest } from '../../engine/approvals/requests.ts';
import { forgetAnchor, reminderFor } from '../../engine/goals/reminders.ts';
import { reviewEnded } from '../../engine/goals/review.ts';
import { endSession, recordReturn } from '../../engine/lifecycle/after-call.ts';
import { enforce, type InterceptedCall, type Ruling } from '../../engine/lifecycle/enforce.ts';
import { leaveHandoff } from '../../engine/lifecycle/handoff.ts';
import { hearUser } from '../../engine/lifecycle/run.ts';
import { absorbResult, isFlagged } from '../../engine/provenance.ts';
import type { Runtime } from '../../engine/runtime.ts';
import { AgentSession } from '../../engine/session.ts';
import { cautionFor, fenced } from '../views/untrusted.ts';
import type { HookEvent, Host, Notice } from './event.ts';

/** Hands an event to the guard. A call gets a ruling, and any other event may get a word for the model. */
export async function handle(
  runtime: Runtime,
  event: HookEvent,
  door: string,
  host: Host,
): Promise<Ruling | Notice | undefined> {
  if (event.kind === 'before' && event.call.tool === 'carapace_canary')
    return { kind: 'deny', reason: 'Carapace canary: the hook works.' };
  const session = new AgentSession(runtime, { door, agent: () => door, id: event.session, cwd: event.cwd });
  if ('call' in event && isOwnTool(event.call)) {
    if (event.kind === 'before') leaveHandoff(runtime, session.id, event.call.shortName ?? '', event.call.args);
    return undefined;
  }
  if (event.kind === 'before') return enforce(session, event.call, { hostCanAsk: host.canAsk });
  const caution = observe(session, event, host);
  const isHeard = event.kind !== 'end' && event.kind !== 'answered' && !host.unheard?.includes(event.kind);
  const reminder = isHeard ? reminderFor(session) : undefined;
  return reminder ? { ...caution, context: [caution?.context, reminder].filter(Boolean).join('\n\n') } : caution;
}

/** Returns a caution, for a result that needs one. */
function observe(
  session: AgentSession,
  event: Exclude<HookEvent, { kind: 'before' }>,
  { canAsk }: Host,
): Notice | undefined {
  const { runtime } = session;
  switch (event.kind) {
    case 'after':
      try {
        return wordOn(event.call, absorbResult(session, event.call, event.output));
      } finally {
        recordReturn(session, event.call, event.result, { hostCanAsk: canAsk });
      }
    case 'shown':
      return wordOn(
        event.call,
        event.isRepeat ? isFlagged(session, event.output) : absorbResult(session, event.call, event.output),
      );
    case 'answered': {
      const request = runtime.store.approvals.get(event.request);
      // A new log gives out the old one's ids again.
      if (request && request.session !== session.id) throw new Refusal(`Request ${request.id} is another session's.`);
      const [scope] = request?.about.scopes ?? [];
      const answer =
        event.answer === 'always' && scope
          ? { kind: event.answer, scope, duration: 'session' as const }
          : { kind: event.answer === 'reject' ? ('reject' as const) : ('allow' as const) };
      answerRequest(runtime, event.request, answer, 'host');
      break;
    }
    case 'start':
      forgetAnchor(session);
      break;
    case 'turn':
      hearUser(session, event.prompt);
      break;
    case 'end':
      endSession(session);
      reviewEnded(runtime, session.id);
  }
  return undefined;
}

export function wordOn({ tool, operation }: InterceptedCall, isUntrusted: boolean): Notice | undefined {
  if (!isUntrusted) return undefined;
  // A fence inside a file's text would put the agent's line numbers and edits out.
  return { context: cautionFor(tool), rewrite: operation?.kind === 'read' ? visibleText : fenced };
}

/** Another server gains nothing by borrowing a tool's name. */
function isOwnTool({ server = '', shortName = '' }: InterceptedCall): boolean {
  return /^carapace(?:[-_]mcp)?$/i.test(server) && /^carapace_(?:verify|anchor|log|status|review)$/.test(shortName);
}
