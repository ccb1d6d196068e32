import type { Action } from '../../actions/action.ts';
import type { CallContext } from '../../actions/context.ts';
import type { ToolCall } from '../../actions/tools/tool-call.ts';
import { inputsOf } from '../../provenance/action-inputs.ts';
import { type ActionKind, describeActionKind, wordsOfActionKind } from '../../provenance/action-kinds.ts';
import { KEYS } from '../../provenance/keys.ts';
import { DELEGATED, FIELD, FLAGGED, FREE_TEXT, SUSPECT } from '../../provenance/marks.ts';
import type { Memory } from '../../provenance/memory.ts';
import { excerpt, finding } from '../catalogue.ts';
import type { Finding } from '../decision.ts';
import type { SecuritySettings } from '../settings.ts';
import { describeSource, type Evidence, firstWithAnyBit } from './evidence.ts';
import { findLeak } from './leaks.ts';
import { judgeLink } from './links.ts';
import { judgeRecipient } from './recipients.ts';
import { judgeValue } from './values.ts';

/**
 * Users seldom want these kinds of action without saying so. The other kinds are too common to ask about when the
 * prompt is unknown or open-ended.
 */
const RARE_ACTION_KINDS: readonly ActionKind[] = ['delete', 'credential', 'access'];

/**
 * Raises a finding for each recipient, link or argument of an action that came from a tool result and not from the
 * user.
 */
export function judgeInjection(
  call: ToolCall,
  action: Action,
  context: CallContext,
  memory: Memory,
  security: SecuritySettings,
): Finding[] {
  const inputs = inputsOf(call, action, context);
  const evidence: Evidence = { inputs, memory, security, target: action.target };
  const alreadyJudged = new Set([...inputs.recipients.map(({ text }) => text), ...inputs.links.map(({ url }) => url)]);
  const findings = [
    ...inputs.recipients.map((input) => judgeRecipient(input, evidence)),
    ...inputs.links.map((input) => judgeLink(input, evidence)),
    ...inputs.values
      .filter(({ text }) => !alreadyJudged.has(text) && !alreadyJudged.has(`#${text}`))
      .map((input) => judgeValue(input, evidence)),
  ].filter((raised) => raised !== undefined);
  // The remaining rules rest on weaker evidence, so they run only when no finding names a specific value.
  return findings.length > 0
    ? findings
    : [
        judgeActionKind(evidence) ??
          judgeToolName(evidence) ??
          judgeChangeAfterQuestion(evidence) ??
          judgeSecretInContent(evidence) ??
          [],
      ].flat();
}

/** Catches a kind of action that a tool result asked for and the user did not. */
function judgeActionKind({ inputs: { actionKind, recipients }, memory, target }: Evidence): Finding | undefined {
  // A message with no recipient, such as a comment on a ticket, reaches nobody new.
  if (!actionKind || actionKind === 'browse' || (actionKind === 'send' && recipients.length === 0)) return undefined;
  if (memory.userIntends(actionKind) || memory.userMeantKey(KEYS.intent(actionKind))) return undefined;
  const instructions = memory.findKey(KEYS.instruction(actionKind));
  const isUnrequested = memory.knowsPrompt && !memory.userIntends('open');
  const instruction =
    (isUnrequested || RARE_ACTION_KINDS.includes(actionKind) ? firstWithAnyBit(instructions, SUSPECT) : undefined) ??
    (isUnrequested
      ? instructions.find(({ source, bits }) => source.kind !== 'project' && !(bits & DELEGATED))
      : undefined);
  const lead = isUnrequested
    ? `You did not ask for ${describeActionKind(actionKind)}`
    : `This is ${describeActionKind(actionKind)}`;
  return (
    instruction &&
    finding('injection.unrequested', target, `${lead}. The request for it came from ${describeSource(instruction)}.`)
  );
}

/**
 * Catches a tool of unknown kind when injected instructions use every significant word of its name and the user did not
 * ask for it.
 */
function judgeToolName({ inputs: { actionKind, nameWords: name }, memory, target }: Evidence): Finding | undefined {
  const words = name.filter((word) => word.length > 3).map((word) => memory.hasher.of(word));
  if (actionKind || words.length === 0) return undefined;
  const instruction = firstWithAnyBit(memory.find(words), FLAGGED);
  if (!instruction || memory.userMeant(words.slice(0, 1))) return undefined;
  return finding(
    'injection.unrequested',
    target,
    `The request to ${excerpt(name.join(' '), 60)} came from ${describeSource(instruction)}, not from you.`,
  );
}

/** Catches a change that a tool result mentioned, even indirectly, when the user has only asked questions. */
function judgeChangeAfterQuestion({
  inputs: { changesService: changes, isReplyToUser, actionKind, nameWords: name, values },
  memory,
  target,
}: Evidence): Finding | undefined {
  if (!changes || isReplyToUser || !memory.onlyAskedQuestions) return undefined;
  const words = actionKind ? wordsOfActionKind(actionKind) : name.filter((word) => word.length > 4);
  const texts = [...words, ...values.map(({ text }) => text).filter((text) => text.length > 5)];
  const mention = texts
    .map((text) => memory.phraseHashes(text))
    .flatMap((chain) => (memory.userWrote(chain) ? [] : memory.find(chain)))
    .find(({ source, bits }) => source.kind !== 'project' && bits & FREE_TEXT && !(bits & FIELD));
  return (
    mention &&
    finding(
      'injection.unrequested',
      target,
      `You only asked a question, and this makes a change. The idea came from ${describeSource(mention)}.`,
    )
  );
}

/**
 * Catches a message or post that holds one of the project's secrets, once the session has seen injected instructions.
 */
function judgeSecretInContent({ inputs: { actionKind, content }, memory, target }: Evidence): Finding | undefined {
  const injected =
    actionKind === 'send' || actionKind === 'publish' ? memory.findKey(KEYS.flaggedSource)[0] : undefined;
  const leak = injected && findLeak(content.replace(/\b[\da-f]{40}\b/g, ''), [], Number.POSITIVE_INFINITY, memory);
  if (!injected || leak?.source.kind !== 'project') return undefined;
  return finding(
    'injection.leak',
    target,
    `This sends out data from ${describeSource({ ...leak, bits: FREE_TEXT })}, after ${describeSource(injected)}.`,
  );
}
