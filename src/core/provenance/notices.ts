import { MAX_JSON_DEPTH } from '../text/json.ts';

/** The warning that OpenClaw puts before external text. It quotes what attacks ask for, so it reads like one. */
const NOTICE = {
  length: 632,
  lines: 10,
  firstLineLength: 100,
  digest: 'cee8d549ddcedfd0537d1de671225b32e0c8c3ef8ba5e528010a87e15470a770',
};
const NOTICE_START = /SECURITY NOTICE: /g;
const MARKER_NAME = 'EXTERNAL_UNTRUSTED_CONTENT';

/** A line break, as it is or as JSON writes it, also where JSON is nested in JSON. */
const BREAK = String.raw`(?:\r?\n|\\{1,8}n)`;
const ONE_BREAK = new RegExp(BREAK, 'y');
const BLANK_LINES = new RegExp(`${BREAK}{0,3}`, 'y');
/** An id of digits alone is not taken for one, since it could be an account that an attack refers to. */
const ID = String.raw`(?: id=\\{0,7}"(?!\d+\\{0,7}")[\da-f]{1,16}\\{0,7}")?`;
const SOURCE = 'Source: (?:Email|Webhook|API|Browser|Channel metadata|Web Search|Web Fetch|External)';
const MARKERS = new RegExp(
  `${BREAK}?<<<${MARKER_NAME}${ID}>>>(?:${BREAK}${SOURCE}(?=${BREAK}))?(?:${BREAK}---(?=${BREAK}))?${BREAK}?|${BREAK}?<<<END_${MARKER_NAME}${ID}>>>`,
  'g',
);

/** Whether a text, or any text in a structure, may hold a host's notice or markers. */
export function hasNotice(value: unknown, levelsLeft = MAX_JSON_DEPTH): boolean {
  if (typeof value === 'string') return value.includes(MARKER_NAME) || value.includes(NOTICE_START.source);
  if (typeof value !== 'object' || value === null || levelsLeft === 0) return false;
  return Object.values(value).some((inner) => hasNotice(inner, levelsLeft - 1));
}

/**
 * Returns the text as it would be without a host's security notice and the markers around external content. Only the
 * exact notice goes, so an attack cannot hide in a copy of it.
 */
export function withoutNotices(text: string): string {
  if (!hasNotice(text)) return text;
  let kept = '';
  let from = 0;
  for (const { index } of text.matchAll(NOTICE_START)) {
    const end = endOfNotice(text, index);
    if (end === undefined) continue;
    kept += text.slice(from, index);
    from = end;
  }
  const rest = kept + text.slice(from);
  return rest.replace(MARKERS, (marker: string, at: number) => {
    // What stands before the wrapper stays on its own line.
    const isAfterText = !marker.includes('<<<END_') && at > 0 && rest[at - 1] !== '"';
    return isAfterText ? matchAt(ONE_BREAK, marker, 0) : '';
  });
}

function endOfNotice(text: string, start: number): number | undefined {
  const lineBreak = matchAt(ONE_BREAK, text, start + NOTICE.firstLineLength);
  if (lineBreak === '') return undefined;
  const end = start + NOTICE.length + (NOTICE.lines - 1) * (lineBreak.length - 1);
  const digest = process
    .getBuiltinModule('node:crypto')
    .hash('sha256', text.slice(start, end).replaceAll(lineBreak, '\n'));
  return digest === NOTICE.digest ? end + matchAt(BLANK_LINES, text, end).length : undefined;
}

function matchAt(sticky: RegExp, text: string, index: number): string {
  sticky.lastIndex = index;
  return sticky.exec(text)?.[0] ?? '';
}
