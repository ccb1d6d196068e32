import type { Mandate } from '../../mandate/mandate.ts';
import type { Act, Recipient } from '../../provenance/act.ts';
import type { Link } from '../../provenance/links.ts';
import type { Hasher } from '../../text/hasher.ts';

// A person's yes to a call vouches for its targets for the rest of the session, but only for the same use. A yes to mailing
// someone is no yes to paying them, and a yes to opening a site is none to downloading from it.

/** The part of the evidence that says what has been vouched for. */
interface Vouching {
  readonly act: Act;
  readonly mandate: Mandate;
  readonly memory: { readonly hasher: Hasher };
}

const MAX_VALUES = 20;

function hashOf(use: string, target: string, hasher: Hasher): number {
  return hasher.of(`${use} ${target.toLowerCase().slice(0, 200)}`);
}

function ofRecipient({ text, identifier, effect }: Recipient, act: Act, hasher: Hasher): number {
  return hashOf(effect?.kind === 'send' ? (act.kind ?? '') : act.name.join(' '), identifier?.key ?? text, hasher);
}

function ofLink({ use, site }: Link, act: Act, hasher: Hasher): number {
  return hashOf(act.name.includes('download') ? 'download' : use, site, hasher);
}

function ofValue(text: string, act: Act, hasher: Hasher): number {
  return hashOf(act.name.join(' '), text, hasher);
}

/** What a yes to this call is remembered as. */
export function targetsOfYes(act: Act, hasher: Hasher): number[] {
  const values = act.values.length > 0 ? act.values.slice(0, MAX_VALUES).map(({ text }) => text) : [''];
  return [
    ...act.recipients.map((recipient) => ofRecipient(recipient, act, hasher)),
    ...act.links.filter(({ use }) => use === 'open' || use === 'submit').map((link) => ofLink(link, act, hasher)),
    ...(act.name.length > 0 || act.values.length > 0 ? values : []).map((text) => ofValue(text, act, hasher)),
  ];
}

export function isVouchedRecipient(recipient: Recipient, { act, mandate, memory }: Vouching): boolean {
  return mandate.isVouchedFor(ofRecipient(recipient, act, memory.hasher));
}

export function isVouchedLink(link: Link, { act, mandate, memory }: Vouching): boolean {
  return mandate.isVouchedFor(ofLink(link, act, memory.hasher));
}

export function isVouchedValue(text: string, { act, mandate, memory }: Vouching): boolean {
  return mandate.isVouchedFor(ofValue(text, act, memory.hasher));
}

/** Whether a person said yes to this act on all of its recipients or, if it has none, with all of its values. */
export function isVouchedAct(vouching: Vouching): boolean {
  const { recipients, values } = vouching.act;
  if (recipients.length > 0) return recipients.every((recipient) => isVouchedRecipient(recipient, vouching));
  return (values.length > 0 ? values : [{ text: '' }]).every(({ text }) => isVouchedValue(text, vouching));
}
