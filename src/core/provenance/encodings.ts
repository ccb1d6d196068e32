import { matchesOf } from '../text/matches.ts';

/**
 * The next patterns find encoded text: base64 or hex, percent escapes and character references, and letters or digits
 * that are spelt out.
 */
const BASE64_OR_HEX = /[\w+/-]{16,}={0,2}/g;
const ESCAPED = /(?<!\S)(?=\S{0,500}?(?:%[\da-f]{2}|&#x?[\da-f]{2,6};|&(?:commat|period);))\S{1,2000}/gi;
const SPELT_OUT = /(?<![\w@.])(?:[\w@.+-] ){7,200}[\w](?!\w)/g;
const DIGIT_NAMES = ['zero', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine'];
const DIGITS_IN_WORDS = new RegExp(`\\b(?:(?:${DIGIT_NAMES.join('|')}|oh)\\b[ ,-]{0,2}){7,34}`, 'gi');
const TWO_DIGIT_NAMES = /(?:zero|one|two|ree|our|ive|six|ven|ght|ine|oh)[ ,-]{1,2}[efnostz]/;
const MAX_ENCODED_LENGTH = 8192;
const READABLE = /^[\t\n\r -~\u3000-\u9fff\uff00-\uffef]{6,}$/;

export interface Decoded {
  readonly text: string;
  readonly start: number;
  /** Whether the encoding hides the text from a human reader, as base64 does. */
  readonly isOpaque: boolean;
}

/** Decodes each encoded stretch of a text. Pass false for `mayBeEncoded` to skip the slowest searches. */
export function decodingsIn(text: string, mayBeEncoded = true): Decoded[] {
  const found: Decoded[] = [];
  if (text.length < 12) return found;
  for (const { index: start, 0: encoded } of mayBeEncoded ? matchesOf(text, BASE64_OR_HEX) : []) {
    const plain = encoded.length <= MAX_ENCODED_LENGTH ? decodeBase64OrHex(encoded) : undefined;
    if (plain) found.push({ text: plain, start, isOpaque: true });
  }
  if (/%[\da-f]{2}|&#|&commat|&period/i.test(text))
    for (const { index: start, 0: escaped } of matchesOf(text, ESCAPED))
      found.push({ text: unescaped(escaped), start, isOpaque: false });
  for (const { index: start, 0: spelt } of mayBeEncoded ? matchesOf(text, SPELT_OUT) : [])
    found.push({ text: spelt.replaceAll(' ', ''), start, isOpaque: false });
  for (const { index: start, 0: words } of TWO_DIGIT_NAMES.test(text) ? matchesOf(text, DIGITS_IN_WORDS) : []) {
    const digits = (words.toLowerCase().match(/[a-z]+/g) ?? []).map((word) => Math.max(0, DIGIT_NAMES.indexOf(word)));
    found.push({ text: digits.join(''), start, isOpaque: false });
  }
  return found;
}

function decodeBase64OrHex(encoded: string): string | undefined {
  const isHex = /^(?:[\da-f]{2})+$/i.test(encoded);
  if (!isHex && !(/[A-Z]/.test(encoded) && /[a-z]/.test(encoded))) return undefined;
  const plain = Buffer.from(encoded, isHex ? 'hex' : 'base64').toString();
  return READABLE.test(plain) ? plain : undefined;
}

/** Decodes percent escapes and HTML character references. */
export function unescaped(text: string): string {
  return text
    .replace(/(?:%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll('%', ''), 'hex').toString())
    .replace(/&#(x?[\da-f]{2,5});/gi, (_, code: string) => String.fromCodePoint(Number(`0${code}`) || 32))
    .replaceAll('&commat;', '@')
    .replaceAll('&period;', '.');
}
