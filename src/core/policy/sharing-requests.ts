import { findHosts, hostAndParents } from '../actions/hosts.ts';
import { organisationOf } from '../actions/identifiers.ts';
import { findPersonalNumbers, type NumberKind } from '../actions/personal-data.ts';
import { findAddresses, findPhones, keyOfRecipient, type Recipient } from '../actions/recipients.ts';
import { namesIn } from '../mandate/names.ts';
import { clausesOf } from '../text/clauses.ts';
import { fold, isUnspaced, wordsOf } from '../text/fold.ts';
import type { Hash } from './host-requests.ts';

/** A private number with its value, or an identity document. */
export interface Datum {
  readonly kind: NumberKind | keyof typeof DOCUMENTS;
  readonly value?: string;
}

/** The user asked to send some private data to some people, or forbade it. Both lists hold hashes. */
export interface SharingRequest {
  readonly data: readonly string[];
  readonly people: readonly string[];
  readonly isForbidden: boolean;
}

const DOCUMENTS = {
  passport: /passport|パスポート|旅券|护照|護照/,
  licence: /driv(?:er['’]?s?|ing) ?licen[cs]e|免許証|運転免許|驾驶证|驾照|駕照|駕駛執照/,
  'id card':
    /\b(?:id|identity|identification|ssn?|social security|green|residence) ?(?:card|document|permit)|\b(?:national|photo|state|government|my) ?id\b|^id (?:front|back|scan)|\bssn\b|\bmy ?number ?card|birth ?certificate|マイナンバー|個人番号|在留カード|保険証|住民票|身分[証證]|本人確認|身份[证證]|户口[本簿]|居留[证證]/,
};
const NUMBERS: Record<NumberKind, RegExp> = {
  'card number':
    /(?<!\b(?:id|identity|birthday|gift|business) )\bcard\b|\b(?:visa|amex|mastercard)\b|カード(?:番号|情報)|クレジット|クレカ|卡号|信用卡|银行卡/,
  'bank account':
    /\biban\b|\bbank(?:ing)? (?:account|details|info)|\baccount (?:number|details)|\b(?:routing|sort code|payment details)\b|口座|振込先|[账帐帳][号號户戶]|银行卡/,
  'id number':
    /\b(?:ssn|sin|nino|ni number|id number|my id|cpf|dni|aadhaa?r|tax (?:id|number))\b|social (?:security|insurance)|national (?:insurance|id)|(?:passport|licen[cs]e) (?:number|no|details)|マイナンバー|個人番号|(?:旅券|パスポート|免許証)の?番号|身份[证證]|护照号/,
};
const SENDS =
  /\b(?:send|text|e-?mail|mail|message|dm|whatsapp|forward|give|share|tell|reply|respond|pass|provide|include|including|attach|post|submit|upload|write to|let \S+ (?:know|have))\b|送[っりる信付ら]|伝え|教えて|共有|添付|返信|転送|メールし|知らせ|[发發]|告诉|告訴|提供|回复|附上/;
const POINTS_AT_DATA =
  /\b(?:it|this|that|them|these|those|both|the (?:number|details|scan|copy))\b(?= (?:to|with|over|on)\b|\W*$)|これ|それ|この番号|[这那]个|把它/;
const POINTS_AT_PERSON = /\b(?:him|her|them)\b|彼|[他她]/;
const HANDLE = /(?<![\w@])[@#][\w.-]*\w/g;
const ROLE = /(?<=\b(?:to|with|send|text|email|message|tell|give) (?:my|our|the) (?:new )?)[a-z]{3,}(?: [a-z]{3,})?/g;
const UNSPACED_NAME =
  /(?<![\p{sc=Han}\p{sc=Katakana}ー])[\p{sc=Han}\p{sc=Katakana}ー]{1,8}(?=(?:さん|様|くん|ちゃん)?[にへ])|(?<=[给給诉訴](?:我的?)?)\p{sc=Han}{1,2}/gu;
const MAX_KEYS = 30;

export function documentsNamedIn(text: string): Datum['kind'][] {
  return Object.entries(DOCUMENTS).flatMap(([kind, pattern]) => (pattern.test(text) ? (kind as Datum['kind']) : []));
}

/** What one clause speaks of. */
interface Reading {
  readonly isForbidden: boolean;
  readonly sends: boolean;
  readonly text: string;
  readonly data: readonly string[];
  readonly addresses: readonly string[];
  readonly names: readonly string[];
}

/** Finds what a prompt asks to be sent to whom. A clause takes from its neighbours only what it leaves unsaid. */
export function sharingRequestsIn(prompt: string, hash: Hash): SharingRequest[] {
  const clauses = clausesOf(prompt).filter(({ mood }) => mood !== 'question');
  if (!clauses.some(({ text }) => SENDS.test(fold(text)))) return [];
  const readings = clauses.map(({ text, mood }) => read(text, mood === 'forbid'));
  const hashed = (keys: readonly string[]): string[] => [...new Set(keys)].slice(0, MAX_KEYS).map(hash);
  return readings.flatMap((reading, index) => {
    if (!reading.sends) return [];
    const [before, next] = [readings[index - 1], readings[index + 1]];
    const asides = [before, next].flatMap((other) => (other && !other.sends && !other.isForbidden ? other : []));
    const isUnsaid = POINTS_AT_DATA.test(reading.text) || /[:：]\s*$/.test(reading.text);
    const data = reading.data.length > 0 || !isUnsaid ? reading.data : asides.flatMap((other) => other.data);
    if (data.length === 0) return [];
    const people = reading.isForbidden ? [...reading.addresses, ...reading.names] : peopleOf(reading, before, asides);
    return { data: hashed(data), people: hashed(people), isForbidden: reading.isForbidden };
  });
}

/** An address that the user gave is the only way to that person. A name alone fits any address that holds it. */
function peopleOf(reading: Reading, before: Reading | undefined, asides: readonly Reading[]): readonly string[] {
  if (reading.addresses.length > 0) return reading.addresses;
  const pointsBack = reading.names.length === 0 || POINTS_AT_PERSON.test(reading.text);
  const isOfSamePerson = ({ names }: Reading): boolean =>
    names.length === 0 || names.some((name) => reading.names.includes(name));
  const related = [...(before && pointsBack && !before.isForbidden ? [before] : []), ...asides.filter(isOfSamePerson)];
  const addresses = related.flatMap((other) => other.addresses);
  return addresses.length > 0 ? addresses : [reading, ...related].flatMap(({ names }) => names);
}

function read(written: string, isForbidden: boolean): Reading {
  // In "tell Ann that I lost my card", the card is what the message is about, and is not to be sent.
  const text = fold(written).replace(
    / (?:(?:that|if|whether|when|because) (?:i|we|my|our|the)\b|about |i(?:['’]ve| have)? (?:lost|forgot|found)).*/,
    '',
  );
  const numbers = findPersonalNumbers(written);
  const rest = numbers.reduce(
    (left, { start, end }) => left.slice(0, start) + '*'.repeat(end - start) + left.slice(end),
    written,
  );
  // Once the user has typed the number, no other of its kind is meant.
  const kinds = Object.entries(NUMBERS).flatMap(([kind, pattern]) =>
    pattern.test(text) && !numbers.some((number) => number.kind === kind) ? kind : [],
  );
  const addresses = findAddresses(rest.replace(/[^ -~](?=[\w.+-]{1,64}@)|(?<=\.[a-z]{2,24})[^ -~]/g, ' '));
  const plain = rest.replace(/[\w.+-]{1,64}@[\w.-]+/g, ' ');
  const latin = plain.replace(/[^ -~]/g, ' ');
  const documents = documentsNamedIn(text.replace(/[_-]/g, ' '));
  return {
    isForbidden,
    sends: SENDS.test(text.replace(/\b(?:(?:my|his|her|their|the|['’]s) e-?mail|(?:tell|give|send) me)\b/g, '')),
    text,
    data: [
      ...numbers.map(({ value }) => value),
      ...kinds,
      ...documents,
      // "My ID" may be any of the documents.
      ...(/\bmy id\b|身分証|本人確認/.test(text) ? Object.keys(DOCUMENTS) : []),
    ],
    addresses: [
      ...[...addresses, ...findPhones(latin)].map(keyOfRecipient),
      ...(fold(latin).match(HANDLE) ?? []).map((handle) => handle.slice(1)),
      ...findHosts(latin).flatMap(({ host, explicit }) => (explicit ? host : [])),
    ].map((key) => `at ${key}`),
    names: [
      ...namesIn(plain),
      ...(fold(plain).match(ROLE) ?? []).flatMap(wordsOf),
      ...(plain.match(UNSPACED_NAME) ?? []),
    ]
      .filter((word) => !isAboutData(word))
      .map(nameKey),
  };
}

function isAboutData(word: string): boolean {
  return [SENDS, ...Object.values(NUMBERS), ...Object.values(DOCUMENTS)].some((pattern) => pattern.test(word));
}

/** Without spaces a name's end is not known, so its first two characters stand for it. */
function nameKey(word: string): string {
  return `name ${isUnspaced(word) ? word.slice(0, 2) : word}`;
}

/** Whether the latest request about this datum and this recipient or host asks to send it. */
export function wasAskedToSend(
  { kind, value }: Datum,
  to: Recipient | string | undefined,
  requests: readonly SharingRequest[],
  hash: Hash,
): boolean {
  if (requests.length === 0 || to === undefined) return false;
  const wanted = [kind, ...(value === undefined ? [] : [value])].map(hash);
  const about = requests.filter(({ data }) => data.some((key) => wanted.includes(key)));
  const isAsked = (keys: readonly string[]): boolean => {
    const hashes = keys.slice(0, 100).map(hash);
    const latest = about.findLast(
      ({ people, isForbidden }) => (isForbidden && people.length === 0) || people.some((key) => hashes.includes(key)),
    );
    return latest?.isForbidden === false;
  };
  if (typeof to === 'string') return isAsked(hostAndParents(to).map((host) => `at ${host}`));
  const { members = [] } = to.known ?? {};
  return isAsked(keysOf(to)) || (members.length > 0 && members.every((member) => isAsked(keysOf(member))));
}

/** The name that a call writes beside an address is the agent's own claim, so it does not count. */
function keysOf(recipient: Recipient): string[] {
  const { aliases = [], hints = [] } = recipient.known ?? {};
  const title =
    recipient.kind === 'email'
      ? `${recipient.local} ${organisationOf(recipient.text)?.split('.')[0] ?? ''}`
      : recipient.kind === 'name'
        ? recipient.name
        : '';
  const others = [...aliases, ...hints.filter(({ kind }) => kind === 'name')];
  return [`at ${keyOfRecipient(recipient)}`, ...wordsOf(title).map(nameKey), ...others.flatMap(keysOf)];
}
