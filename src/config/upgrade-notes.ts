import { parse } from 'jsonc-parser';
import { parseRecipients } from '../core/actions/recipients.ts';
import { readDomainEntry } from '../core/policy/domains.ts';
import type { CustomRule, ListSettings } from '../core/policy/settings.ts';
import { decodeText } from '../core/text/encoding.ts';
import { formatMoney } from '../core/text/money.ts';
import { parseConfig } from './parse.ts';
import { describeProblem } from './problem.ts';

/**
 * Explains each rule in a carapace-mcp config whose meaning is different in Carapace, quoting the user's own entries.
 */
export function upgradeNotes(bytes: Buffer): string[] {
  const { config, problems } = parseConfig(bytes);
  if (!config) return problems.map(describeProblem);
  const { contacts, domains, customRules, spendingLimits } = config.security;
  const raw = parse(decodeText(bytes).text);
  return [
    ...listNotes('contacts', contacts, raw?.security?.contacts),
    ...contactNotes(contacts),
    ...listNotes('domains', domains, raw?.security?.domains),
    ...domainNotes(domains),
    ...customRules.flatMap((rule, index) =>
      ruleNote(rule, `security.customRules[${index}]`, raw?.security?.customRules?.[index]),
    ),
    `security.spendingLimits: the daily limit of ${formatMoney(spendingLimits.daily, spendingLimits.currency)} is shared by all agents, survives restarts and resets at local midnight. A purchase counts from its verification, a failed one is refunded, and one with no amount asks.`,
    ...(raw?.monitoring?.logRetentionDays === undefined
      ? []
      : [
          'monitoring.logRetentionDays never deleted anything, and still does not. To delete old entries, set monitoring.deleteLogsAfterDays.',
        ]),
    ...(config.monitoring.alertOnUnverifiedTier1
      ? []
      : ['monitoring.alertOnUnverifiedTier1 had no effect. With it off, unverified actions do not lower health.']),
    ...problems.map(describeProblem),
  ];
}

function listNotes(
  name: string,
  list: ListSettings,
  raw: Partial<Record<keyof ListSettings, unknown>> | undefined,
): string[] {
  const hasBlank = [raw?.allowed, raw?.blocked]
    .flat()
    .some((entry) => typeof entry === 'string' && entry.trim() === '');
  const isAllowlist = list.mode === 'allowlist';
  return [
    isAllowlist &&
      list.allowed.length === 0 &&
      `security.${name}: the allowlist is empty. That allowed everything; it allows nothing now.`,
    isAllowlist &&
      raw?.mode !== 'allowlist' &&
      `security.${name}.mode: "${raw?.mode}" was ignored, and now switches the allowlist on.`,
    hasBlank && `security.${name}: a blank entry matched everything, and now matches nothing.`,
  ].filter((note) => note !== false);
}

function entriesInUse({ mode, allowed, blocked }: ListSettings): string[] {
  return [...(mode === 'allowlist' ? allowed : []), ...blocked];
}

function quoteEntries(entries: readonly string[]): string {
  const more = entries.length > 8 ? ` and ${entries.length - 8} more` : '';
  return `${entries
    .slice(0, 8)
    .map((entry) => `"${entry}"`)
    .join(', ')}${more}`;
}

function noteFor(key: string, entries: readonly string[], meaning: string): string[] {
  return entries.length > 0 ? [`${key} (${quoteEntries(entries)}): ${meaning}`] : [];
}

function contactNotes(contacts: ListSettings): string[] {
  const entries = entriesInUse(contacts);
  const isName = (entry: string): boolean => parseRecipients(entry)[0]?.kind === 'name' && !entry.includes('.');
  return [
    ...noteFor(
      'security.contacts',
      entries.filter((entry) => !isName(entry)),
      'matched any text that contained it. It now matches that address, domain or number, for every recipient, invitee and payee.',
    ),
    ...noteFor(
      'security.contacts',
      entries.filter(isName),
      'matched inside longer names and addresses. A name now blocks as whole words, and allows only itself.',
    ),
  ];
}

function domainNotes(domains: ListSettings): string[] {
  const filterEntries = (
    entries: readonly string[],
    test: (entry: ReturnType<typeof readDomainEntry>) => boolean,
  ): string[] => entries.filter((entry) => test(readDomainEntry(entry)));
  const entries = entriesInUse(domains);
  return [
    ...noteFor(
      'security.domains',
      filterEntries(entries, (entry) => entry.kind !== 'word'),
      'matched anywhere in a URL, for browsing and API writes only. It now matches that host and its subdomains, for every action, purchases and commands included.',
    ),
    ...noteFor(
      'security.domains',
      filterEntries(entries, (entry) => entry.kind === 'domain' && entry.hasPath),
      'the path is ignored, so this covers the whole host. To match a path, write a custom rule on "target".',
    ),
    ...noteFor(
      'security.domains.blocked',
      filterEntries(domains.blocked, (entry) => entry.kind === 'word'),
      'a word now matches inside host names only, not in paths.',
    ),
    ...noteFor(
      'security.domains.allowed',
      filterEntries(domains.mode === 'allowlist' ? domains.allowed : [], (entry) => entry.kind === 'word'),
      'a word allowed every URL that contained it, and now allows only a host of exactly that name. Write the full domain.',
    ),
  ];
}

function ruleNote(
  { if: { field, operator, value } }: CustomRule,
  key: string,
  raw: { if?: { value?: unknown } } | undefined,
): string[] {
  if (field !== 'amount') return [];
  const matchedZero =
    operator === 'less_than' ? Number(value) > 0 : operator === 'greater_than' ? Number(value) < 0 : value === 0;
  if (matchedZero)
    return [`${key} matched actions with no amount, as if it were 0. It now matches only actions that have one.`];
  const neverMatched = operator === 'equals' && typeof raw?.if?.value === 'string';
  return neverMatched
    ? [`${key} compared the amount with text and never matched. It now matches an amount of ${value}.`]
    : [];
}
