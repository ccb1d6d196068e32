import { lazy } from '../text/memo.ts';
import { passesLuhn } from './checksums.ts';
import { findPersonalNumbers, withoutPersonalNumbers } from './personal-data.ts';

interface SecretShape {
  readonly name: string;
  readonly pattern: string;
}

/** Credentials that are recognised by their issuer's format. */
const TOKENS: readonly SecretShape[] = [
  {
    name: 'private key',
    pattern: '-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!----)){20,}(?:-----END [A-Z ]{0,40}-----)?',
  },
  { name: 'AWS access key', pattern: '(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Z0-9])' },
  { name: 'GitHub token', pattern: String.raw`gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,}` },
  { name: 'GitLab token', pattern: String.raw`gl(?:pat|dt|rt)-[\w-]{20,}` },
  { name: 'Slack token', pattern: String.raw`(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{15,}` },
  { name: 'Stripe key', pattern: '(?:[sr]k_live|whsec)_[A-Za-z0-9]{16,}' },
  {
    name: 'model API key',
    pattern: String.raw`sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{24,}|[A-Za-z0-9]{32,})|(?:gsk_|xai-)[A-Za-z0-9]{40,}`,
  },
  { name: 'Google credential', pattern: String.raw`AIza[\w-]{35}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{24,}` },
  { name: 'package registry token', pattern: String.raw`npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{40,}|dckr_pat_[\w-]{20,}` },
  { name: 'Hugging Face token', pattern: 'hf_[A-Za-z0-9]{30,}' },
  { name: 'SendGrid key', pattern: String.raw`SG\.[\w-]{20,30}\.[\w-]{30,}` },
  { name: 'Shopify token', pattern: 'shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}' },
  {
    name: 'cloud service token',
    pattern: String.raw`do[opr]_v1_[a-f0-9]{64}|hv[sb]\.[\w-]{24,}|lin_api_\w{40}|ntn_\w{40,}`,
  },
  { name: 'age key', pattern: 'AGE-SECRET-KEY-1[A-Z0-9]{58}' },
  { name: 'signed token (JWT)', pattern: String.raw`eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{16,}` },
];

const ANY_TOKEN = lazy(
  () => new RegExp(`(?<![A-Za-z0-9])(?:${TOKENS.map(({ pattern }) => `(${pattern})`).join('|')})`, 'g'),
);

const SECRET_NAME = 'password|passwd|passphrase|secret|token|api[_-]?key|access[_-]?key|private[_-]?key';
const VALUE = String.raw`(?:"[^"$][^"]{0,255}"|'[^']{1,256}'|[^\s"'$&,;<>|=(){}[\]][^\s"'&,;<>|)]{2,})`;

/**
 * Values that only their surroundings mark as secret. The match is too loose to ask about, so they are only redacted.
 */
const IN_CONTEXT = lazy(
  () =>
    new RegExp(
      [
        String.raw`(:\/\/[^\s/:@]{0,128}:)[^\s/@$]{1,256}(?=@)`,
        String.raw`(\b(?:bearer|authorization: (?:basic|token)) )[\w.~+/=-]{12,}`,
        `((?:${SECRET_NAME})(?:_key)?["']? ?[=:] ?|--(?:${SECRET_NAME}) (?!-))${VALUE}`,
        // JSON inside a double-quoted shell word, and SQL.
        String.raw`((?:${SECRET_NAME})\\": ?\\")[^"\\$]{1,256}(?=\\")`,
        String.raw`(\b(?:(?:with|encrypted|login) password|identified by) )'[^']{1,256}'`,
        String.raw`(\b(?:password|passcode|passphrase|pin) is )(?=\S{0,64}\d)\S{4,}`,
        String.raw`(\b(?:curl\b.{0,200}? (?:-u|--user) ["']?[^\s:]{1,64}:|mysql\w{0,8} .{0,200}?(?<= )-p|sshpass -p ?))[^\s$]{3,}`,
        String.raw`(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]{20,}`,
      ].join('|'),
      'gi',
    ),
);
// Cheap pre-checks. Most text fails them, and then the large patterns are never built.
const MAY_HOLD_TOKEN = /[\w-]{20}|PRIVATE KEY/;
const MAY_HOLD_VALUE = /:\/\/|bearer|authorization|pass|secret|token|key|pin is|identified by|curl|mysql|hooks/i;
const CARD_NUMBER = /(?<![\w.-])[3-6]\d{3}(?:[ -]?\d){11,12}(?![\w-])/g;

/** Returns the kinds of credential found in the text, and never the credentials themselves. */
export function findSecrets(text: string): string[] {
  if (!MAY_HOLD_TOKEN.test(text)) return [];
  const names = [...text.matchAll(ANY_TOKEN())]
    .filter(([token]) => !isPlaceholder(token))
    .map((match) => nameOf(match));
  return [...new Set(names)];
}

export function redact(text: string): string {
  const withoutTokens = MAY_HOLD_TOKEN.test(text)
    ? text.replace(ANY_TOKEN(), (...match: unknown[]) => `[redacted ${nameOf(match)}]`)
    : text;
  const withoutValues = MAY_HOLD_VALUE.test(text)
    ? withoutTokens.replace(
        IN_CONTEXT(),
        (_, ...groups: unknown[]) => `${groups.find((group) => group !== undefined)}[redacted]`,
      )
    : withoutTokens;
  return withoutPersonalNumbers(withoutValues).replace(CARD_NUMBER, (digits) =>
    passesLuhn(digits) ? '[redacted card number]' : digits,
  );
}

/** Returns the values that `redact` would remove, so that they can also be masked where they appear without context. */
export function secretValuesIn(text: string): string[] {
  const tokens = MAY_HOLD_TOKEN.test(text) ? (text.match(ANY_TOKEN()) ?? []) : [];
  const inContext = MAY_HOLD_VALUE.test(text) ? [...text.matchAll(IN_CONTEXT())] : [];
  const values = inContext.map(([whole, ...groups]) =>
    whole.slice(groups.find((group) => group !== undefined)?.length).replace(/^["']|["']$/g, ''),
  );
  // An IBAN in one piece is recognised wherever it stands, and `redact` leaves its ending.
  const numbers = findPersonalNumbers(text)
    .map(({ start, end }) => text.slice(start, end))
    .filter((number) => !/^[a-z]{2}\d\d\w{11,}$/i.test(number));
  return [...new Set([...tokens, ...values, ...numbers, ...(text.match(CARD_NUMBER) ?? []).filter(passesLuhn)])].filter(
    Boolean,
  );
}

function nameOf(match: readonly unknown[]): string {
  return TOKENS.find((_, index) => match[index + 1] !== undefined)?.name ?? 'secret';
}

function isPlaceholder(token: string): boolean {
  return token.length < 200 && /EXAMPLE|x{12}|X{12}|your[_-]/.test(token);
}
