import type { Action, ActionFields, Effect, FileEffect } from './action.ts';
import { type ActionType, knownTypeFor, type Level, levelOfType } from './action-types.ts';
import { canonicalHost, findHosts, hasScheme } from './hosts.ts';
import { type Place, resolvePath } from './place.ts';
import { doubtAbout } from './prices.ts';
import { findAddresses, parseRecipients, type Recipient } from './recipients.ts';

type Reader = (fields: ActionFields, place: Place) => Effect[];

/** What `target` means for each type of action that an agent can declare. */
const READERS: Record<ActionType, readonly Reader[]> = {
  send_message: [recipients, urls],
  send_email: [recipients],
  make_purchase: [site, addresses],
  delete_file: [file('delete')],
  api_write: [site],
  install_package: [possibleHosts],
  browse_new_domain: [site],
  account_change: [possibleHosts],
  shell_command: [urls],
  file_write: [file('write')],
  calendar_modify: [invitees, urls],
  other_sensitive: [possibleHosts, addresses],
};

/** Describes an action from the agent's own account of it. `unknownLevel` is the level of a type that is not known. */
export function describeAction(fields: ActionFields, place: Place, unknownLevel: Level = 'warning'): Action {
  const type = knownTypeFor(fields.type);
  const spending = spendingOf(fields, type);
  const effects = [...spending, ...(type ? READERS[type] : [urls]).flatMap((read) => read(fields, place))];
  const level = type ? levelOfType(type) : unknownLevel;
  const { target, description, amount } = fields;
  return { type: fields.type, target, description, amount, effects, level: spending.length > 0 ? 'danger' : level };
}

function spendingOf({ amount, target, description }: ActionFields, type: ActionType | undefined): Effect[] {
  // Some clients send `amount: 0` with every action.
  if (type !== 'make_purchase' && (amount === undefined || amount === 0)) return [];
  const doubt = doubtAbout(
    amount,
    hasScheme(target) ? description : `${description}\n${target.replace(/\S+\.\S+/, '')}`,
  );
  return [{ kind: 'spend', amount, doubt, part: { text: amount === undefined ? target : `amount ${amount}` } }];
}

function sends(found: readonly Recipient[]): Effect[] {
  return found.map((recipient) => ({ kind: 'send', recipient, part: { text: recipient.text } }));
}

function recipients({ target, description }: ActionFields): Effect[] {
  const named = parseRecipients(target);
  const copied = findAddresses(/\b(?:b?cc|copying)\b.*/is.exec(description)?.[0] ?? '');
  // An empty recipient is still someone whom no allowlist names.
  return sends([...(named.length > 0 ? named : [{ kind: 'name', text: target, name: '' } as const]), ...copied]);
}

function addresses({ target }: ActionFields): Effect[] {
  return hasScheme(target) ? [] : sends(findAddresses(target));
}

function invitees(fields: ActionFields): Effect[] {
  return [...addresses(fields), ...sends(findAddresses(fields.description))];
}

/** The target is a site: every host-shaped word in it counts, and so does naming none. */
function site({ target, type }: ActionFields): Effect[] {
  const mentions = findHosts(target);
  if (mentions.length > 0) return mentions.map(({ host, text }) => ({ kind: 'contact', host, part: { text } }));
  const isOneName = type !== 'make_purchase' && /^\S+$/.test(target.trim());
  return [{ kind: 'contact', host: isOneName ? canonicalHost(target.trim()) : undefined, part: { text: target } }];
}

function possibleHosts({ target }: ActionFields): Effect[] {
  return findHosts(target).map(({ host, text, explicit }) => ({
    kind: 'contact',
    host,
    guessed: !explicit,
    part: { text },
  }));
}

function urls({ target }: ActionFields): Effect[] {
  return findHosts(target)
    .filter(({ explicit }) => explicit)
    .map(({ host, text }) => ({ kind: 'contact', host, part: { text } }));
}

function file(kind: FileEffect['kind']): Reader {
  return (fields, place) => {
    if (hasScheme(fields.target) && !/^file:/i.test(fields.target)) return urls(fields);
    // Agents list several files in one call.
    const paths = new Set([fields.target, ...fields.target.split(/[,;\n]| (?=[~/])/)].map((path) => path.trim()));
    return [...paths].filter(Boolean).map((text) => ({ kind, path: resolvePath(text, place), part: { text } }));
  };
}
