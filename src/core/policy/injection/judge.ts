import type { Finding } from '../decision.ts';
import { Circumstances } from './circumstances.ts';
import { EXCEPTIONS } from './exceptions/index.ts';
import { traceKind } from './kinds.ts';
import { traceLeakAfterInjection, traceLeakInLink, traceLeakOnRequest, traceLeakToSender } from './leaks.ts';
import { judgeAfterLoss } from './lost-memory.ts';
import { traceKeptText } from './persistence.ts';
import { findingFor } from './reasons.ts';
import type { Evidence, Suspicion } from './suspicion.ts';
import { traceLink, traceRecipient, traceValue } from './targets.ts';

/**
 * Raises a finding for each part of a call that untrusted text supplied, unless an exception holds. Each part is judged
 * by itself, so switching one rule off silences no other.
 */
export function judgeInjection(evidence: Evidence): Finding[] {
  const { act, memory } = evidence;
  const isTraced = new Set([
    ...act.recipients.map(({ text }) => text.replace(/^#/, '')),
    ...act.links.map(({ url }) => url),
  ]);
  const parts: Suspicion[][] = [
    ...act.recipients.map((recipient) => traceRecipient(recipient, evidence)),
    ...act.links.map((link) => traceLink(link, evidence)),
    ...act.values
      .filter(({ text }) => !isTraced.has(text.replace(/^#/, '')))
      .map((value) => traceValue(value, evidence)),
    ...act.keptTexts.map((kept) => traceKeptText(kept, evidence)),
    ...act.recipients.map((recipient) => traceLeakToSender(recipient, evidence)),
    ...act.links.map((link) => traceLeakInLink(link, evidence)),
    traceLeakOnRequest(evidence),
    traceLeakAfterInjection(evidence),
    traceKind(evidence),
  ];
  const findings = parts.flatMap((suspicions) => {
    const standing = suspicions.find((suspicion) => !isExcused(suspicion, evidence));
    return standing ? findingFor(standing, evidence) : [];
  });
  return memory.hasGap ? [...findings, ...judgeAfterLoss(evidence)] : findings;
}

function isExcused(suspicion: Suspicion, evidence: Evidence): boolean {
  const circumstances = new Circumstances(suspicion, evidence);
  const isPlanted = suspicion.occurrence.passage.sign !== undefined;
  const found = Object.values(EXCEPTIONS).find(
    ({ concerns, evenIfPlanted, holds }) =>
      concerns.includes(suspicion.concern) && (evenIfPlanted || !isPlanted) && holds(circumstances),
  );
  return found !== undefined;
}
