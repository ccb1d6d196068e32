import { hostKey } from '../../actions/identifiers.ts';
import { describeAct } from '../../mandate/acts.ts';
import { waysToName } from '../../mandate/names.ts';
import type { Recipient } from '../../provenance/act.ts';
import type { Link } from '../../provenance/links.ts';
import { excerpt, finding } from '../catalogue.ts';
import type { Finding } from '../decision.ts';
import { isReferenceSite } from './reference-sites.ts';
import type { Evidence } from './suspicion.ts';
import { isNewCredential, isUsersLink, isUsersRecipient, occurrencesOfRecipient } from './targets.ts';
import { isVouchedAct } from './vouching.ts';

const LOST = 'Carapace has lost part of its memory of what this session read';

/** Where part of what the agent read is unknown, any outward act that the user does not stand behind may come from there. */
export function judgeAfterLoss(evidence: Evidence): Finding[] {
  const { act } = evidence;
  const targets = [
    ...act.recipients.filter((recipient) => !isKnownRecipient(recipient, evidence)),
    ...act.links.filter((link) => !isKnownLink(link, evidence)).map(({ url, effect }) => ({ text: url, effect })),
  ];
  if (targets.length > 0)
    return targets.map(({ text, effect }) =>
      finding(
        'injection.memory-lost',
        effect ?? text,
        `${LOST}, so it cannot tell where "${excerpt(text, 100)}" came from.`,
      ),
    );
  if (!act.kind || act.recipients.length > 0 || !act.surelyChanges || isAccountedFor(evidence)) return [];
  return [
    finding('injection.memory-lost', act.cause, `${LOST}, so it cannot tell who asked for ${describeAct(act.kind)}.`),
  ];
}

function isKnownRecipient(recipient: Recipient, evidence: Evidence): boolean {
  const { mandate, memory } = evidence;
  const isInRecord = occurrencesOfRecipient(recipient, memory).some(({ passage }) => passage.form === 'field');
  return (
    isUsersRecipient(recipient, evidence) ||
    (isInRecord && waysToName(recipient.text, memory.hasher).some((way) => mandate.mentions([way])))
  );
}

function isKnownLink(link: Link, evidence: Evidence): boolean {
  const { memory } = evidence;
  const { site, key, use } = link;
  if (use === 'share' || use === 'store' || isUsersLink(link, evidence)) return true;
  if (memory.userWrote([memory.hasher.of(hostKey(site))])) return true;
  return use === 'open' && (isReferenceSite(site) || memory.findKey(key).some(({ isRecalled }) => !isRecalled));
}

function isAccountedFor(evidence: Evidence): boolean {
  const { act, mandate, memory } = evidence;
  const isUsers = (text: string): boolean => memory.userWrote(memory.phraseHashes(text));
  if (act.values.some((value) => isNewCredential(value, evidence) && !isUsers(value.text))) return false;
  if (act.kind === 'install' && act.values.every(({ key }) => key === 'package')) return true;
  const isAskedFor =
    act.kind !== undefined && (mandate.asksFor(act.kind) || (act.kind === 'change' && !mandate.isKnown));
  return isAskedFor || isVouchedAct(evidence);
}
