import type { Config } from '../config/spec.ts';
import type { Action } from '../core/actions/action.ts';
import { describeToolCall } from '../core/actions/tools/describe.ts';
import type { ToolCall } from '../core/actions/tools/tool-call.ts';
import type { Goals } from '../core/focus/goals.ts';
import type { Finding } from '../core/policy/decision.ts';
import { judgeInjection } from '../core/policy/injection/judge.ts';
import type { Hasher } from '../core/provenance/hasher.ts';
import { Memory, type Source } from '../core/provenance/memory.ts';
import { originOf } from '../core/provenance/origin.ts';
import type { Overflow } from '../core/provenance/overflow.ts';
import { partsOf } from '../core/provenance/parts.ts';
import { findInstructions } from '../core/provenance/phrases.ts';
import { readPrompt } from '../core/provenance/prompt.ts';
import { readResult } from '../core/provenance/result.ts';
import { clip } from '../core/text/display.ts';
import { smuggledTextIn } from '../core/text/hidden.ts';
import { memoise } from '../core/text/memo.ts';
import { type SessionSources, Sources } from '../store/sources.ts';
import { goalsOf } from './goals/in-force.ts';
import type { Runtime } from './runtime.ts';
import type { AgentSession } from './session.ts';
import { hasherFor } from './session-hasher.ts';

const sourcesOf = memoise(({ store }: Runtime) => new Sources(store.db));
const hashersOf = memoise(({ runtime, id }: AgentSession) => memoise((_secret: object) => hasherFor(runtime, id)));
const hasherOf = (session: AgentSession): Hasher => hashersOf(session)(session.runtime.store.signer.secretVersion);

/** The user's goals count as something that they asked for. */
const goalsAsPrompt = memoise((hasher: Hasher) =>
  memoise(({ goals, context }: Goals) =>
    goals.length > 0 || context !== '' ? readPrompt([...goals, context].join('\n'), hasher) : undefined,
  ),
);

function memoryOf(session: AgentSession, { sources, overflow }: SessionSources): Memory {
  const hasher = hasherOf(session);
  return new Memory(hasher, sources, overflow, goalsAsPrompt(hasher)(goalsOf(session.runtime, session.id)));
}

function storeSource(session: AgentSession, source: Source, overflow?: Overflow): void {
  const { runtime, id } = session;
  const tool = clip(runtime.store.signer.scrub(source.tool), 100);
  runtime.store.db.write(() => sourcesOf(runtime).add(id, runtime.now(), { ...source, tool }, overflow));
}

/** Remembers what the user asked for, as hashes. */
export function rememberPrompt(session: AgentSession, prompt: string): void {
  if (session.runtime.config().config.security.injection.provenance && prompt.trim() !== '')
    storeSource(session, readPrompt(prompt, hasherOf(session)));
}

/**
 * Remembers a tool's result, as hashes. `result` is as the host or the server gave it. Returns whether it should reach
 * the agent marked as untrusted. Throws if it could not be recorded.
 */
export function rememberResult(session: AgentSession, call: ToolCall, result: unknown, described?: Action): boolean {
  const { config } = session.runtime.config();
  const { injection } = config.security;
  const parts = injection.provenance || injection.phrases ? partsOf(result, call.operation !== undefined) : [];
  if (parts.every((part) => part === '')) return false;
  const context = session.context();
  const action = described ?? describeToolCall(call, context, config.security.toolProfiles);
  const origin = originOf(call, action, context);
  const sources = sourcesOf(session.runtime);
  const memory = memoryOf(session, origin.kind === 'project' ? sources.prompts(session.id) : sources.all(session.id));
  const { source, overflow, isFlagged } = readResult({ call, action, origin, parts }, memory, injection.phrases);
  if (injection.provenance && source.marks?.length) storeSource(session, source, overflow);
  return isFlagged;
}

/** Whether a result contains instructions aimed at the agent. Used for a result that only wraps remembered ones. */
export function addressesAgent({ runtime }: AgentSession, result: unknown): boolean {
  const hasInstructions = (part: unknown): boolean =>
    typeof part === 'string' &&
    (smuggledTextIn(part).length > 0 || findInstructions(part.replace(/\\+n/g, '\n')).length > 0);
  return runtime.config().config.security.injection.phrases && partsOf(result, false).some(hasInstructions);
}

/** Remembers that the agent got a result that could not be read. Provenance then assumes it could contain anything. */
export function rememberUnreadable(session: AgentSession): void {
  if (session.runtime.config().config.security.injection.provenance)
    storeSource(session, { kind: 'content', tool: '', marks: undefined });
}

/** Rebuilds provenance for a resumed conversation whose sources have expired. Its results count as unreadable. */
export function rememberIfForgotten(session: AgentSession, prompts: readonly string[], hasResults: boolean): void {
  if (sourcesOf(session.runtime).all(session.id).sources.length > 0) return;
  for (const prompt of prompts) rememberPrompt(session, prompt);
  if (hasResults) rememberUnreadable(session);
}

/** Returns the injection findings for a call, given what the session has read. */
export function provenanceFindings(session: AgentSession, call: ToolCall, action: Action, config: Config): Finding[] {
  const memory = memoryOf(session, sourcesOf(session.runtime).all(session.id));
  return memory.hasResults ? judgeInjection(call, action, session.context(), memory, config.security) : [];
}
