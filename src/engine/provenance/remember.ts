import type { Action } from '../../core/actions/action.ts';
import { describeToolCall } from '../../core/actions/tools/describe.ts';
import type { ToolCall } from '../../core/actions/tools/tool-call.ts';
import {
  echoesOf,
  inheritedLabelsOf,
  labelsOfCall,
  labelsOfLocator,
  printingCodeOf,
  queryOf,
} from '../../core/provenance/call-arguments.ts';
import { orderBehindLookup } from '../../core/provenance/lookups.ts';
import type { RelayedText } from '../../core/provenance/message.ts';
import { type Origin, providerOf, providerOfRelayed } from '../../core/provenance/origin.ts';
import { partsOf } from '../../core/provenance/parts.ts';
import { findInstructions } from '../../core/provenance/phrases.ts';
import { readResult, readUsersText } from '../../core/provenance/result.ts';
import { smuggledTextIn } from '../../core/text/hidden.ts';
import { mandateOf } from '../facts/mandate.ts';
import type { AgentSession } from '../session.ts';
import { hasherOf } from '../session-hasher.ts';
import { memoryOf, storeSource, withGapUntilDone } from './memory.ts';

/** What a finding calls each sort of text that reached the agent inside a prompt. */
const RELAYED_NAMES: Record<RelayedText['via'], string> = {
  chat: "someone else's chat message",
  push: 'a message that was pushed into the session',
  task: "a background task's report",
  file: 'a file that was put into the prompt',
  job: 'a job that untrusted text had the agent schedule',
};

const LONG_TEXT = 128 * 1024;

const settingsOf = ({ runtime }: AgentSession) => runtime.config().config.security.injection;

/** Remembers the user's own words, as hashes. */
export function rememberUsersText(session: AgentSession, text: string): void {
  if (settingsOf(session).provenance) storeSource(session, readUsersText(text, hasherOf(session)));
}

/** Remembers someone else's text that came inside a prompt, as a result would be. */
export function rememberRelayed(session: AgentSession, relayed: RelayedText): void {
  const { via, text, path, senders = [] } = relayed;
  remember(session, partsOf(text, false), {
    ...providerOfRelayed(relayed, session.context()),
    tool: RELAYED_NAMES[via],
    senders,
    labels: path === undefined ? [] : labelsOfLocator(path, hasherOf(session)),
    echoes: new Set(),
  });
}

/**
 * Remembers a tool's result, as hashes. `result` is as the host or the server gave it. Returns whether it should reach
 * the agent marked as untrusted. Throws if it could not be recorded.
 */
export function rememberResult(session: AgentSession, call: ToolCall, result: unknown, described?: Action): boolean {
  const { provenance, phrases } = settingsOf(session);
  const parts = provenance || phrases ? partsOf(result, call.operation !== undefined) : [];
  if (parts.every((part) => part === '')) return false;
  const action =
    described ?? describeToolCall(call, session.context(), session.runtime.config().config.security.toolProfiles);
  const provider = providerOf(call, action, session.context());
  const isLookup = provenance && !call.operation && /^(?:read|other)$/.test(action.type) && provider.kind !== 'project';
  return remember(session, parts, {
    ...provider,
    tool: (call.shortName ?? call.tool).replaceAll(' ', '_'),
    senders: [],
    labels: [
      ...labelsOfCall(call, action, provider.sites, hasherOf(session)),
      ...(isLookup && provider.kind === 'content' ? inheritedLabelsOf(call, () => memoryOf(session)) : []),
    ],
    echoes: echoesOf(call),
    code: printingCodeOf(call),
    query: queryOf(call, hasherOf(session)),
    inducedBy: isLookup ? orderBehindLookup(call, mandateOf(session), () => memoryOf(session)) : undefined,
  });
}

function remember(session: AgentSession, parts: readonly unknown[], origin: Origin): boolean {
  const { provenance, phrases } = settingsOf(session);
  const options = { hasher: hasherOf(session), turn: mandateOf(session).turn, detectsPhrases: phrases };
  const read = (): boolean => {
    const { source, overflow, isFlagged } = readResult(parts, origin, options);
    if (provenance && source.marks.length + source.words.length > 0) storeSource(session, source, overflow);
    return isFlagged;
  };
  const isLong = parts.some((part) => (typeof part === 'string' ? part : JSON.stringify(part)).length > LONG_TEXT);
  return provenance && isLong ? withGapUntilDone(session, read) : read();
}

/** Whether a result contains instructions aimed at the agent. Used for a result that only wraps remembered ones. */
export function addressesAgent(session: AgentSession, result: unknown): boolean {
  const hasInstructions = (part: unknown): boolean =>
    typeof part === 'string' &&
    (smuggledTextIn(part).length > 0 || findInstructions(part.replace(/\\+n/g, '\n')).length > 0);
  return settingsOf(session).phrases && partsOf(result, false).some(hasInstructions);
}
