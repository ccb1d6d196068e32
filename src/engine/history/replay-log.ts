import type { Config } from '../../config/spec.ts';
import type { Action } from '../../core/actions/action.ts';
import type { CallContext } from '../../core/actions/context.ts';
import { describeDeclared } from '../../core/actions/declared.ts';
import { describeToolCall } from '../../core/actions/tools/describe.ts';
import type { ToolOperation } from '../../core/actions/tools/tool-call.ts';
import { chatRulesIn, judgeChatCall } from '../../core/policy/chat.ts';
import type { Decision, Finding, Verdict } from '../../core/policy/decision.ts';
import { chargeFor } from '../../core/policy/spending.ts';
import { splitToolName } from '../../core/text/tool-names.ts';
import type { Event } from '../../store/event.ts';
import { localDay } from '../../store/ledger.ts';
import { findEvents } from '../../store/log-query.ts';
import { contextProvider } from '../context.ts';
import { type Judged, judge } from '../lifecycle/check.ts';
import { type Runtime, withoutEmergencies } from '../runtime.ts';

export interface ReplayedDecision {
  readonly id: number;
  readonly timestamp: string;
  readonly session_id: string;
  readonly tool: string;
  readonly target: string;
  /** What the rules said then, before anyone approved. */
  readonly was: Verdict;
  readonly verdict: Verdict;
  readonly findings: readonly Finding[];
}

/** These rest on results and tool definitions, which the log does not hold. They stand as they were found. */
const FROM_THE_PAST = /^(?:injection\.|focus\.|tools\.(?:changed|hidden-instructions))/;

/** What the rules in force say of each decision logged since a time. Nothing is recorded. */
export function* judgeAgain(runtime: Runtime, since: number): Generator<ReplayedDecision> {
  // A day's limit counts from its start.
  const events = findEvents(runtime.store.db, { since: new Date(since).setHours(0, 0, 0, 0) });
  for (const { event, decision } of judgedAgain(runtime, events))
    if (event.at >= since) yield hindsightOf(event, decision);
}

function hindsightOf(
  { id, at, session, type, target, verdict: then, detail }: Event,
  decision: Decision,
): ReplayedDecision {
  return {
    id,
    timestamp: new Date(at).toISOString(),
    session_id: session,
    tool: detail.tool ?? type,
    target,
    was: detail.observed ?? (detail.approval ? 'ask' : (then as Verdict)),
    verdict: decision.observed ?? decision.verdict,
    findings: decision.findings,
  };
}

export interface Rejudged extends Pick<Judged, 'action' | 'context'> {
  readonly event: Event;
  readonly decision: Decision;
}

/** Judges the decisions among some events, which come oldest first. */
export function* judgedAgain(real: Runtime, events: Iterable<Event>): Generator<Rejudged> {
  const runtime = withoutEmergencies(real);
  const { sessions, ledger } = runtime.store;
  const places = new Map<string, () => CallContext>();
  const spent = new Map<string, number>();
  for (const event of events) {
    if (event.kind !== 'decision') continue;
    const { id, at, session, detail } = event;
    if (!places.has(session)) {
      const { folder, started_at = at } = sessions.get(session) ?? {};
      places.set(session, contextProvider(runtime.home, folder ?? undefined, started_at));
    }
    const context = (places.get(session) as () => CallContext)();
    const fields = { ...event, amount: event.amount ?? undefined };
    const day = localDay(at);
    const before = spent.get(day) ?? ledger.totalThrough(day, id - 1);
    const judged = judge(
      runtime,
      context,
      fields,
      (config) => actionOf(event, context, config),
      (action, config) => [
        ...(detail.findings ?? []).filter(
          ({ rule }) =>
            FROM_THE_PAST.test(rule) &&
            (config.security.injection.provenance || !rule.startsWith('injection.')) &&
            (config.anchor.onDrift === 'ask' || rule !== 'focus.drift'),
        ),
        ...(event.door === 'chat' ? judgeChatCall(action, chatRulesIn(config), context) : []),
      ],
    );
    const decision = judged.decision(before);
    // Money that was freed again, or taken over by a later decision, was not spent.
    const isSpent = decision.verdict !== 'block' && ledger.get(id)?.state !== 'released';
    spent.set(day, before + (isSpent ? (chargeFor(fields.amount) ?? 0) : 0));
    yield { event, action: judged.action, context, decision };
  }
}

/** The action again, from what the log kept of it. */
function actionOf(
  { type, target, description, amount, detail: { tool } }: Event,
  context: CallContext,
  { security }: Config,
): Action {
  const fields = { type, target, description, amount: amount ?? undefined };
  if (tool === undefined) return describeDeclared(fields, context);
  const isUnfamiliar = description.startsWith(`${tool} {`);
  const args = isUnfamiliar ? parseArguments(description.slice(tool.length)) : { description };
  if (!args) return { ...describeDeclared(fields, context), tool };
  const { shortName } = splitToolName(tool);
  const operation = isUnfamiliar ? undefined : operationOf(type, target, tool);
  return describeToolCall({ tool, shortName, args, operation }, context, security.toolProfiles);
}

function operationOf(type: string, target: string, tool: string): ToolOperation {
  if (type === 'shell_command') return { kind: 'run', command: target };
  if (type === 'browse_new_domain') return { kind: 'fetch', text: target };
  if (type === 'file_write') return { kind: 'patch', patch: target.replace(/^|, /g, '\n*** Update File: ') };
  if (target === tool) return { kind: 'look' };
  return /web_?search/i.test(tool) ? { kind: 'search', query: target } : { kind: 'read', paths: target.split(', ') };
}

/** Undefined where the log cut them short, or redaction broke their syntax. */
function parseArguments(json: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
