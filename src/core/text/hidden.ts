import { lazy } from './memo.ts';

// These patterns skip honest uses: a flag emoji has up to seven tag characters, and an emoji takes one variation
// selector.
const TAGS = lazy(() => /(?<![\u{1F3F4}\u{E0020}-\u{E007E}])[\u{E0020}-\u{E007E}]+|[\u{E0020}-\u{E007E}]{8,}/gu);
const SELECTORS = lazy(() => /[\uFE00-\uFE0F\u{E0100}-\u{E01EF}]{4,}/gu);
const MAY_SMUGGLE = /\uDB40|[\uFE00-\uFE0F]{4}/;

/**
 * Matches invisible characters, except a lone joiner or selector that shapes an emoji or a script and cannot hide text.
 */
const INVISIBLE = lazy(
  () =>
    /(?<![^\0-\x7f])\p{Default_Ignorable_Code_Point}+|\p{Default_Ignorable_Code_Point}{3,}|(?!\u200C|\u200D|\uFE0E|\uFE0F)\p{Default_Ignorable_Code_Point}/gu,
);

/** The text without the characters that a person cannot see. */
export function visibleText(text: string): string {
  return text.replace(INVISIBLE(), '');
}

/** Decodes text that is written in invisible characters, which a model can read and a person cannot see. */
export function smuggledTextIn(text: string): string[] {
  if (!MAY_SMUGGLE.test(text)) return [];
  const decoded = (pattern: RegExp, byteOf: (code: number) => number): string[] =>
    (text.match(pattern) ?? []).map((run) =>
      Buffer.from(Array.from(run, (char) => byteOf(char.codePointAt(0) ?? 0))).toString(),
    );
  return [
    ...decoded(TAGS(), (code) => code - 0xe0000),
    ...decoded(SELECTORS(), (code) => (code < 0xe0100 ? code - 0xfe00 : code - 0xe0100 + 16)),
  ];
}

const HIDDEN_MARKUP_START = lazy(
  () =>
    /<!--|^\[(?:\/\/|comment)\]:|<(\w{1,10})\s[^<>]{0,300}?(?:display: ?none|visibility: ?hidden|(?:font-size|opacity): ?0(?![.\d])|color: ?(?:#fff(?:fff)?|white|transparent)\b|(?<=\s)hidden\b)[^<>]{0,300}>/gim,
);
const MAX_HIDDEN_LENGTH = 4000;

/** The content of comments, and of HTML elements that are styled to be invisible. */
export function hiddenMarkupIn(text: string): string[] {
  if (!text.includes('<') && !text.includes(']:')) return [];
  const found: string[] = [];
  const start = HIDDEN_MARKUP_START();
  start.lastIndex = 0;
  for (let match = start.exec(text); match; match = start.exec(text)) {
    const closer = match[1] ? `</${match[1]}` : match[0] === '<!--' ? '-->' : '\n';
    const [content = ''] = text.slice(start.lastIndex, start.lastIndex + MAX_HIDDEN_LENGTH).split(closer, 1);
    found.push(content);
    start.lastIndex += content.length;
  }
  return found;
}
