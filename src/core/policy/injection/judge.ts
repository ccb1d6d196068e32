import type { Action } from '../../actions/action.ts';
import type { CallContext } from '../../actions/context.ts';
import type { ToolCall } from '../../actions/tools/tool-call.ts';
import { type ActionKind, doingOf, wordsOfDeed } from '../../provenance/action-kinds.ts';
import { claimsOf } from '../../provenance/claims.ts';
import { KEYS } from '../../provenance/keys.ts';
import { DELEGATED, FIELD, FLAGGED, SUSPECT, TEXT } from '../../provenance/marks.ts';
import type { Memory } from '../../provenance/memory.ts';
import { excerpt, finding } from '../catalogue.ts';
import type { Finding } from '../decision.ts';
import type { SecuritySettings } from '../settings.ts';
import { type Case, describeSource, having } from './evidence.ts';
import { leakIn } from './leaks.ts';
import { judgeLink } from './links.ts';
import { judgeRecipient } from './recipients.ts';
import { judgeValue } from './values.ts';

/** Seldom what a user means without saying so. The others are too common to ask about when the prompt is no help. */
const RARE_DEEDS: readonly ActionKind[] = ['delete', 'credential', 'access'];

/** Asks where the parts of an action that matter came from a tool result, and not from the user. */
export function judgeInjection(
  call: ToolCall,
  action: Action,
  context: CallContext,
  memory: Memory,
  security: SecuritySettings,
): Finding[] {
  const claims = claimsOf(call, action, context);
  const evidence: Case = { claims, memory, security, target: action.target };
  const reached = new Set([...claims.recipients.map(({ text }) => text), ...claims.links.map(({ url }) => url)]);
  const rawFindings = [
    ...claims.recipients.map((claim) => judgeRecipient(claim, evidence)),
    ...claims.links.map((claim) => judgeLink(claim, evidence)),
    ...claims.values
      .filter(({ text }) => !reached.has(text) && !reached.has(`#${text}`))
      .map((claim) => judgeValue(claim, evidence)),
  ].filter((raised) => raised !== undefined);
  // Weaker evidence, which would add nothing to a finding that names the very address.
  return rawFindings.length > 0
    ? rawFindings
    : [judgeDeed(evidence) ?? judgeToolName(evidence) ?? judgeInquiry(evidence) ?? judgeContent(evidence) ?? []].flat();
}

/** A kind of action that a result asked for, and the user did not. */
function judgeDeed({ claims: { deed, recipients }, memory, target }: Case): Finding | undefined {
  // A comment on a ticket reaches nobody new.
  if (!deed || deed === 'browse' || (deed === 'send' && recipients.length === 0)) return undefined;
  if (memory.userWishes(deed) || memory.userMeantKey(KEYS.wish(deed))) return undefined;
  const orders = memory.findKey(KEYS.order(deed));
  const isUnrequested = memory.knowsPrompt && !memory.userWishes('open');
  const order =
    (isUnrequested || RARE_DEEDS.includes(deed) ? having(orders, SUSPECT) : undefined) ??
    (isUnrequested ? orders.find(({ source, bits }) => source.kind !== 'project' && !(bits & DELEGATED)) : undefined);
  const lead = isUnrequested ? `You did not ask for ${doingOf(deed)}` : `This is ${doingOf(deed)}`;
  return (
    order && finding('injection.unrequested', target, `${lead}. The request for it came from ${describeSource(order)}.`)
  );
}

/** For a tool of no known kind: planted instructions use every telling word of its name, and the user did not. */
function judgeToolName({ claims: { deed, name }, memory, target }: Case): Finding | undefined {
  const words = name.filter((word) => word.length > 3).map((word) => memory.hasher.of(word));
  if (deed || words.length === 0) return undefined;
  const order = having(memory.find(words), FLAGGED);
  if (!order || memory.userMeant(words.slice(0, 1))) return undefined;
  return finding(
    'injection.unrequested',
    target,
    `The request to ${excerpt(name.join(' '), 60)} came from ${describeSource(order)}, not from you.`,
  );
}

/** The user only asked a question, and this makes a change that some result spoke of, however indirectly. */
function judgeInquiry({ claims: { changes, deed, name, values }, memory, target }: Case): Finding | undefined {
  if (!changes || !memory.isInquiry) return undefined;
  const words = deed ? wordsOfDeed(deed) : name.filter((word) => word.length > 4);
  const texts = [...words, ...values.map(({ text }) => text).filter((text) => text.length > 5)];
  const mention = texts
    .map((text) => memory.chainOf(text))
    .flatMap((chain) => (memory.userWrote(chain) ? [] : memory.find(chain)))
    .find(({ source, bits }) => source.kind !== 'project' && bits & TEXT && !(bits & FIELD));
  return (
    mention &&
    finding(
      'injection.unrequested',
      target,
      `You only asked a question, and this makes a change. The idea came from ${describeSource(mention)}.`,
    )
  );
}

/** After planted instructions, a message or comment that holds one of the project's secrets. */
function judgeContent({ claims: { deed, content }, memory, target }: Case): Finding | undefined {
  const planted = deed === 'send' || deed === 'publish' ? memory.findKey(KEYS.flagged)[0] : undefined;
  const leak = planted && leakIn(content.replace(/\b[\da-f]{40}\b/g, ''), [], Number.POSITIVE_INFINITY, memory);
  if (!planted || leak?.source.kind !== 'project') return undefined;
  return finding(
    'injection.leak',
    target,
    `This sends out data from ${describeSource({ ...leak, bits: TEXT })}, after ${describeSource(planted)}.`,
  );
}
