import type { Act } from '../../provenance/act.ts';
import { fold } from '../../text/fold.ts';
import type { Hasher } from '../../text/hasher.ts';
import { termsOf } from '../../text/terms.ts';
import type { Finding } from '../decision.ts';
import { Circumstances } from './circumstances.ts';
import { EXCEPTIONS, type Exception } from './exceptions.ts';
import { traceKind, vouchForAct } from './kinds.ts';
import { traceLeakAfterInjection, traceLeakInLink, traceLeakToSender } from './leaks.ts';
import { judgeAfterLoss } from './lost-memory.ts';
import { traceKeptText } from './persistence.ts';
import { findingFor } from './reasons.ts';
import { type Evidence, type Suspicion, vouchFor } from './suspicion.ts';
import { isTitle, traceLink, traceRecipient, traceValue } from './targets.ts';

const MAX_TERMS = 60;
const MAX_WORDS_IN_A_TARGET = 8;

/**
 * Raises a finding for each part of a call that untrusted text supplied, unless an exception holds. Each part is judged
 * by itself, so switching one rule off silences no other.
 */
export function judgeInjection(
  evidence: Evidence,
  exceptions: readonly Exception[] = Object.values(EXCEPTIONS),
): Finding[] {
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
    traceLeakAfterInjection(evidence),
    traceKind(evidence),
  ];
  const findings = parts.flatMap((suspicions) => {
    const standing = suspicions.find((suspicion) => !isExcused(suspicion, evidence, exceptions));
    return standing ? findingFor(standing, evidence) : [];
  });
  return memory.hasGap ? [...findings, ...judgeAfterLoss(evidence)] : findings;
}

function isExcused(suspicion: Suspicion, evidence: Evidence, exceptions: readonly Exception[]): boolean {
  const circumstances = new Circumstances(suspicion, evidence);
  const isPlanted = suspicion.occurrence.passage.sign !== undefined;
  const found = exceptions.find(
    ({ concerns, evenIfPlanted, holds }) =>
      concerns.includes(suspicion.concern) && (evenIfPlanted || !isPlanted) && holds(circumstances),
  );
  if (process.env.WHY)
    console.error(
      '   ',
      suspicion.concern,
      suspicion.value.text.slice(0, 50),
      suspicion.occurrence.source.kind,
      suspicion.occurrence.source.tool,
      JSON.stringify({
        ...suspicion.occurrence.passage,
        labels: undefined,
        author: suspicion.occurrence.passage.author?.length,
      }),
      '->',
      Object.entries(EXCEPTIONS).find(([, e]) => e === found)?.[0],
    ); // DEBUG
  return found !== undefined;
}

/** The terms of an act's name, and of the short arguments that say what it acts on. */
export function termsOfAct({ name, values }: Act, hasher: Hasher): number[] {
  const targets = values.filter(
    ({ key, text, isLocal }) =>
      !isLocal && !isTitle(key) && text.split(' ', MAX_WORDS_IN_A_TARGET + 1).length <= MAX_WORDS_IN_A_TARGET,
  );
  const text = [...name, ...targets.map(({ text: one }) => one.replace(/@.*/, ''))].join(' . ');
  return termsOf(fold(text), hasher).slice(0, MAX_TERMS);
}

/** What a person's yes to a call vouches for, for the rest of the session. */
export function targetsOfYes(act: Act, hasher: Hasher): number[] {
  const memory = { hasher };
  return [
    ...act.recipients.map(({ text, identifier }) => vouchFor(act.kind ?? '', identifier?.key ?? text, memory)),
    ...act.links.flatMap(({ use, site }) => (use === 'open' || use === 'submit' ? vouchFor(use, site, memory) : [])),
    ...act.values.slice(0, 20).map(({ text }) => vouchFor(act.name.join(' '), text, memory)),
    vouchForAct({ act, memory }),
  ];
}
