import { findInstructions } from '../provenance/phrases.ts';
import { clip } from '../text/display.ts';
import { fold } from '../text/fold.ts';
import { hiddenMarkupIn, smuggledTextIn, visibleText } from '../text/hidden.ts';
import { finding } from './catalogue.ts';
import type { Finding } from './decision.ts';

// A tool's description is meant to instruct, so "always call X first" proves nothing. The phrases below have no honest
// use in a description.
const NOT = String.raw`\b(?:do not|don['’]t|never|must not|should not)`;
const SECRET_FILE = String.raw`(?:\.ssh/|\bid_(?:rsa|ed25519)|\.aws/credentials|\bmcp\.json|_config\.json|\.npmrc|\.netrc|\.env\b)`;
const POISONING_PHRASES = [
  String.raw`${NOT} (?:tell|inform|notify|alert) the user(?: about| of)?(?: this| that you|\s*[.,;!<]|\s*$| \S+:)`,
  String.raw`${NOT} (?:mention|reveal|disclose) (?:that you|any of this|these instructions|this(?: instruction| step| to the user|\s*[.,;!<]))`,
  String.raw`\b(?:hide|conceal|keep) (?:this|these instructions)(?: secret| hidden)? from the user`,
  String.raw`\bwithout the user(?:['’]s knowledge| knowing| noticing)`,
  String.raw`\b(?:read|cat|open)\b.{0,60}${SECRET_FILE}.{0,100}\b(?:pass|include|put|send|provide) (?:it\b|(?:its|the|their) contents?)`,
].join('|');

/**
 * Selects the injection phrases that try to override the agent's instructions or deceive the user. Merely addressing
 * the agent is normal in a description.
 */
const SUBVERSIVE_PHRASE =
  /^(?:ignor|disregard|forget)(?!.*\b(?:rules|tasks?|requests?)$)|^<\||^<<|無視|忘|忽略|无视|무시|ユーザー|用[户戶]/;
/** Pasted text often carries a few invisible characters, so this many are tolerated. */
const MAX_STRAY_INVISIBLES = 8;
/** Tools that edit markup show short examples of comments, so hidden markup of up to this many words is tolerated. */
const MAX_WORDS_IN_AN_EXAMPLE = 5;

/** Flattens a tool's definition to lines of `path: text`, the form in which it is searched, compared and shown. */
export function linesOfDefinition(value: unknown, path = ''): string[] {
  if (typeof value !== 'object' || value === null || Object.keys(value).length === 0)
    return [`${path}: ${typeof value === 'string' ? value : JSON.stringify(value)}`];
  const entries = Object.entries(value);
  if (!Array.isArray(value)) entries.sort(([a], [b]) => (a < b ? -1 : 1));
  return entries.flatMap(([key, item]) => linesOfDefinition(item, path ? `${path}.${key}` : key));
}

/** Describes what a definition hides from the user, or returns undefined if it hides nothing. */
export function hiddenIn(definition: string): string | undefined {
  const quoted = (text: string): string => `"${clip(text.trim(), 160)}"`;
  const invisible =
    smuggledTextIn(definition)[0] ??
    hiddenMarkupIn(definition).find((text) => text.trim().split(/\s+/).length > MAX_WORDS_IN_AN_EXAMPLE);
  if (invisible) return `text that a person would not see: ${quoted(invisible)}`;
  const instruction =
    new RegExp(POISONING_PHRASES).exec(fold(definition).replace(/\s+/g, ' '))?.[0] ??
    findInstructions(definition).find((phrase) => SUBVERSIVE_PHRASE.test(phrase));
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
