import type { Action } from '../../actions/action.ts';
import { describeAction } from '../../actions/declared.ts';
import type { Place } from '../../actions/place.ts';
import { describeToolCall } from '../../actions/tools/describe.ts';
import type { Doing } from '../../actions/tools/tool-call.ts';
import type { Config } from '../../config/spec.ts';
import { chatRulesIn, judgeChatCall } from '../../policy/chat.ts';
import type { Decision, Finding, Verdict } from '../../policy/decision.ts';
import { chargeFor } from '../../policy/spending.ts';
import type { Event } from '../../store/event.ts';
import { localDay } from '../../store/ledger.ts';
import { findEvents } from '../../store/log-query.ts';
import { splitToolName } from '../../text/tool-names.ts';
import { type Judged, judge } from '../checking/check.ts';
import { locate } from '../place.ts';
import { type Runtime, withoutEmergencies } from '../runtime.ts';

export interface Hindsight {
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
export function* judgeAgain(runtime: Runtime, since: number): Generator<Hindsight> {
  // A day's limit counts from its start.
  const events = findEvents(runtime.store.db, { since: new Date(since).setHours(0, 0, 0, 0) });
  for (const { event, decision } of judgedAgain(runtime, events))
    if (event.at >= since) yield hindsightOf(event, decision);
}

function hindsightOf({ id, at, session, type, target, verdict: then, detail }: Event, decision: Decision): Hindsight {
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

export interface Rejudged extends Pick<Judged, 'action' | 'place'> {
  readonly event: Event;
  readonly decision: Decision;
}

/** Judges the decisions among some events, which come oldest first. */
export function* judgedAgain(real: Runtime, events: Iterable<Event>): Generator<Rejudged> {
  const runtime = withoutEmergencies(real);
  const { sessions, ledger } = runtime.store;
  const places = new Map<string, () => Place>();
  const spent = new Map<string, number>();
  for (const event of events) {
    if (event.kind !== 'decision') continue;
    const { id, at, session, detail } = event;
    if (!places.has(session)) {
      const { folder, started_at = at } = sessions.get(session) ?? {};
      places.set(session, locate(runtime.home, folder ?? undefined, started_at));
    }
    const place = (places.get(session) as () => Place)();
    const fields = { ...event, amount: event.amount ?? undefined };
    const day = localDay(at);
    const before = spent.get(day) ?? ledger.totalThrough(day, id - 1);
    const judged = judge(
      runtime,
      place,
      fields,
      (config) => actionOf(event, place, config),
      (action, config) => [
        ...(detail.findings ?? []).filter(
          ({ rule }) =>
            FROM_THE_PAST.test(rule) &&
            (config.security.injection.provenance || !rule.startsWith('injection.')) &&
            (config.anchor.onDrift === 'ask' || rule !== 'focus.drift'),
        ),
        ...(event.door === 'chat' ? judgeChatCall(action, chatRulesIn(config), place) : []),
      ],
    );
    const decision = judged.decision(before);
    // Money that was freed again, or taken over by a later decision, was not spent.
    const isSpent = decision.verdict !== 'block' && ledger.get(id)?.state !== 'released';
    spent.set(day, before + (isSpent ? (chargeFor(fields.amount) ?? 0) : 0));
    yield { event, action: judged.action, place, decision };
  }
}

/** The action again, from what the log kept of it. */
function actionOf(
  { type, target, description, amount, detail: { tool } }: Event,
  place: Place,
  { security }: Config,
): Action {
  const fields = { type, target, description, amount: amount ?? undefined };
  if (tool === undefined) return describeAction(fields, place);
  const isUnfamiliar = description.startsWith(`${tool} {`);
  const args = isUnfamiliar ? parseArguments(description.slice(tool.length)) : { description };
  if (!args) return { ...describeAction(fields, place), tool };
  const { shortName } = splitToolName(tool);
  const does = isUnfamiliar ? undefined : doingOf(type, target, tool);
  return describeToolCall({ tool, shortName, args, does }, place, security.toolProfiles);
}

function doingOf(type: string, target: string, tool: string): Doing {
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
