import type { SecuritySettings } from '../core/policy/settings.ts';
import { clip } from '../core/text/display.ts';
import { isUnspaced } from '../core/text/fold.ts';
import { type ItemReader, readText } from './fields.ts';
import type { Problem } from './problem.ts';

// One entry may hold several contacts. A comma may also be part of one name, as in `Smith, Alice`.

const GROUP = /(?:"[^"\n]{0,256}"|\([^()\n]{0,256}\)|[^;；、\n])+/g;
const PIECE = /(?:"[^"\n]{0,256}"|\([^()\n]{0,256}\)|[^,，])+/g;
const SUFFIX = /^(?:jr|sr|ii|iii|iv|md|ph\.?d|esq|inc|ltd|llc|llp|co|corp|gmbh|plc)\.?$/i;
const SURNAME = /^(?:(?:van|von|der?|del|d[aiu]|l[ae]|el|al|bin|st\.?) ){0,2}[^\s@#*\d.<>"]+$/i;
const NAME = /^(?:[^@#*\d.<>"]|(?<=\b\w)\.){1,80}$/;

/** Reads an entry of a contact list as the contacts in it. Two names that may be one person's stay together. */
export const readContacts: ItemReader<string> = (node, path, context) => {
  const entry = readText(node, path, context);
  if (entry === undefined || !/[,;，；、\n]/.test(entry)) return entry;
  return (entry.match(GROUP) ?? []).flatMap((group) => joinNames(piecesOf(group), path.includes('allowed')));
};

function piecesOf(group: string): string[] {
  const pieces: string[] = [];
  for (const piece of (group.match(PIECE) ?? []).map((text) => text.trim()).filter(Boolean))
    pieces.push(SUFFIX.test(piece) && pieces.length > 0 ? `${pieces.pop()}, ${piece}` : piece);
  return pieces;
}

function joinNames(pieces: readonly string[], isAllowlist: boolean): string[] {
  const contacts: string[] = [];
  for (let at = 0; at < pieces.length; at++) {
    const [first = '', second = '', third = ''] = pieces.slice(at, at + 3);
    const [, given, address] = /^([^<"]{1,80}) (<[^<>]+>)$/.exec(second) ?? [];
    const startsRun = isName(first) && SURNAME.test(first) && !isName(pieces[at - 1] ?? '');
    const joined =
      startsRun && isName(second) && !isName(third)
        ? `${first}, ${second}`
        : startsRun && isAllowlist && given && `"${first}, ${given}" ${address}`;
    contacts.push(joined || first);
    if (joined) at++;
  }
  return contacts;
}

/** Names in scripts without spaces are never written with a comma inside. */
function isName(piece: string): boolean {
  return NAME.test(piece) && !isUnspaced(piece);
}

/** The two halves of an entry that may be one person or two. */
function halvesOf(entry: string): string[] {
  const pieces = entry.includes(',') ? piecesOf(entry) : [];
  return pieces.length === 2 ? pieces : [];
}

/** An entry that may be one person or two blocks under both readings. It allows under neither half alone. */
export function withBothReadings(security: SecuritySettings): SecuritySettings {
  const { contacts } = security;
  const halves = contacts.blocked.flatMap(halvesOf);
  return halves.length === 0
    ? security
    : { ...security, contacts: { ...contacts, blocked: [...contacts.blocked, ...halves] } };
}

export function ambiguousContactWarnings({ contacts }: SecuritySettings): Problem[] {
  return (['allowed', 'blocked'] as const).flatMap((list) =>
    contacts[list]
      .map(halvesOf)
      .filter((halves) => halves.length > 0)
      .slice(0, 5)
      .map((halves): Problem => {
        const [first, second] = halves.map((half) => clip(half, 40));
        const effect = list === 'blocked' ? 'both names are blocked' : 'neither name alone is allowed';
        return {
          severity: 'warning',
          key: `security.contacts.${list}`,
          line: undefined,
          message: `"${first}, ${second}" may be one person or two, so ${effect}; write "${second} ${first}" or "${first}; ${second}"`,
        };
      }),
  );
}
