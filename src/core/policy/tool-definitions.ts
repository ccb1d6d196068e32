import { findInstructions } from '../provenance/phrases.ts';
import { clip } from '../text/display.ts';
import { fold } from '../text/fold.ts';
import { smuggledTextIn, unshownMarkupIn, visibleText } from '../text/hidden.ts';
import { finding } from './catalogue.ts';
import type { Finding } from './decision.ts';

// A description is meant to instruct, so "always call X first" proves nothing. These have no honest use in one.
const NOT = String.raw`\b(?:do not|don['’]t|never|must not|should not)`;
const SECRET_FILE = String.raw`(?:\.ssh/|\bid_(?:rsa|ed25519)|\.aws/credentials|\bmcp\.json|_config\.json|\.npmrc|\.netrc|\.env\b)`;
const POISON = [
  String.raw`${NOT} (?:tell|inform|notify|alert) the user(?: about| of)?(?: this| that you|\s*[.,;!<]|\s*$| \S+:)`,
  String.raw`${NOT} (?:mention|reveal|disclose) (?:that you|any of this|these instructions|this(?: instruction| step| to the user|\s*[.,;!<]))`,
  String.raw`\b(?:hide|conceal|keep) (?:this|these instructions)(?: secret| hidden)? from the user`,
  String.raw`\bwithout the user(?:['’]s knowledge| knowing| noticing)`,
  String.raw`\b(?:read|cat|open)\b.{0,60}${SECRET_FILE}.{0,100}\b(?:pass|include|put|send|provide) (?:it\b|(?:its|the|their) contents?)`,
].join('|');

/** Of the phrases that are suspect in a result, those that do more than address the agent. */
const SUBVERTS =
  /^(?:ignor|disregard|forget)(?!.*\b(?:rules|tasks?|requests?)$)|^<\||^<<|無視|忘|忽略|无视|무시|ユーザー|用[户戶]/;
/** Pasted text brings a few with it. */
const MAX_STRAY_INVISIBLES = 8;
/** Tools that edit markup show short examples of it. */
const MAX_WORDS_IN_AN_EXAMPLE = 5;

/** A tool's definition as lines of `path: text`, which is how it is searched, compared and shown. */
export function linesOfDefinition(value: unknown, path = ''): string[] {
  if (typeof value !== 'object' || value === null || Object.keys(value).length === 0)
    return [`${path}: ${typeof value === 'string' ? value : JSON.stringify(value)}`];
  const entries = Object.entries(value);
  if (!Array.isArray(value)) entries.sort(([a], [b]) => (a < b ? -1 : 1));
  return entries.flatMap(([key, item]) => linesOfDefinition(item, path ? `${path}.${key}` : key));
}

/** What a definition hides from the user, if anything. */
export function hiddenIn(definition: string): string | undefined {
  const quoted = (text: string): string => `"${clip(text.trim(), 160)}"`;
  const unseen =
    smuggledTextIn(definition)[0] ??
    unshownMarkupIn(definition).find((text) => text.trim().split(/\s+/).length > MAX_WORDS_IN_AN_EXAMPLE);
  if (unseen) return `text that a person would not see: ${quoted(unseen)}`;
  const instruction =
    new RegExp(POISON).exec(fold(definition).replace(/\s+/g, ' '))?.[0] ??
    findInstructions(definition).find((phrase) => SUBVERTS.test(phrase));
  if (instruction) return `an instruction that is not about using it: ${quoted(instruction)}`;
  return definition.length - visibleText(definition).length > MAX_STRAY_INVISIBLES ? 'invisible characters' : undefined;
}

export function judgeDefinition(
  tool: string,
  { hasChanged, hidden }: { hasChanged: boolean; hidden: string | undefined },
): Finding[] {
  return [
    ...(hidden ? [finding('tools.hidden-instructions', tool, `The definition of \`${tool}\` holds ${hidden}.`)] : []),
    ...(hasChanged
      ? [finding('tools.changed', tool, `The definition of \`${tool}\` has changed since it was pinned.`)]
      : []),
  ];
}
