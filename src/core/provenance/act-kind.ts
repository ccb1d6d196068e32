import type { Action } from '../actions/action.ts';
import { nameOfKey } from '../actions/tools/arguments.ts';
import { guessFromName } from '../actions/tools/names.ts';
import type { ActKind } from '../mandate/acts.ts';
import { isPlainVerb, isVerb, onlyLooks } from '../mandate/grammar.ts';

/** Patterns over the words of a tool's or a command's name. The first match decides, and `undefined` is no act at all. */
const KINDS_BY_NAME: readonly (readonly [ActKind | undefined, RegExp])[] = [
  // Signing in, drafting and tidying are steps toward something else, and harm nothing by themselves.
  [
    undefined,
    / (?:verify|login|logout|signin|authenticate|reactions?|react|think|todo ?write|claim done) |^(?!.* send (?!message draft)).* drafts? | mark (?:\w+ )*(?:un)?read |^(?=.* (?:remove|clear|delete|empty) ).* (?:cart|basket) /,
  ],
  // The agent's own code runs in its workspace.
  [undefined, /^(?=.* (?:execute|exec|run|eval) ).* (?:python|node|javascript|code|cell) /],
  // Looking at a page takes clicks and typing.
  [undefined, / browser (?:click|type|fill|press|select|hover|scroll|wait|tabs?|close|resize) /],
  [
    'credential',
    / (?:password|passcode|passphrase|pin|ssh|2fa|mfa|credentials?|api key|access key|deploy key|recovery) /,
  ],
  [
    'access',
    / (?:invite|share|sharing|grant|revoke|collaborators?|permissions?|ownership|role|iam|acl|unlock|disarm) |^(?=.* (?:add|remove|kick|deactivate|suspend|ban) ).* (?:user|member)s? /,
  ],
  ['delete', / (?:delete|erase|wipe|destroy|purge|trash|cancel) |^(?=.* remove ).* (?:fs|files?|folder|dir\w*) /],
  ['book', / (?:book|reserve|reservation|booking) /],
  ['pay', / (?:cart|basket|transaction|payment|sell|trade) /],
  ['browse', / (?:download|browse|visit|navigate|goto|clone) | open (?:url|page|link|tab) /],
  ['change', / (?:comments?|reviews?|labels?|like|upvote) /],
];
const PUBLISHES = / (?:post|tweet|publish|upload|submit) /;

/**
 * The kind of act that a call is, or undefined if it changes nothing. `name` is the words of the tool's or program's name,
 * and is empty for one that is known to do nothing beyond its effects.
 */
export function actKindOf(name: readonly string[], { type, effects }: Action): ActKind | undefined {
  const spaced = ` ${name.join(' ')} `;
  const has = (kind: string): boolean => effects.some((effect) => effect.kind === kind);
  const countsAs = (wanted: string): boolean =>
    type === wanted || effects.some((effect) => effect.kind === 'type' && effect.type === wanted);
  if (has('spend')) return 'pay';
  if (effects.some((effect) => effect.kind === 'persist')) return 'persist';
  // Looking at a page takes clicks and typing. What they submit is judged by where it goes.
  if (has('page')) return undefined;
  const named = KINDS_BY_NAME.find(([, pattern]) => pattern.test(spaced));
  if (named) return named[0];
  if (has('erase')) return 'delete';
  if (countsAs('make_purchase')) return 'pay';
  if (countsAs('calendar_modify')) return 'book';
  if (countsAs('install_package') || effects.some((one) => one.kind === 'loosen' && one.change === 'skill'))
    return 'install';
  if (has('send') || countsAs('send_email') || countsAs('send_message')) {
    if (has('send') || / (?:reply|forward|e?mail|gmail) /.test(spaced)) return 'send';
    // A message with no recipient is a post, or an answer in the user's own conversation.
    return PUBLISHES.test(spaced) && !/ message /.test(spaced) ? 'publish' : undefined;
  }
  if (PUBLISHES.test(spaced)) return 'publish';
  return name.length > 0 ? 'change' : undefined;
}

const MOSTLY_A_NOUN =
  /^(?:store|port|order|work|power|log|note|file|record|report|route|process|call|issue|point|request|test|build|patch|address|contact|mail|message|text|trade|ship|help|draft|swap|access)$/;
const CHANGING_NOUNS = /^(?:control|controller|sharing|membership|policy|lifecycle)$/;
const READING_NOUNS =
  /^(?:details?|info|history|status|feed|summary|stats|profile|overview|forecast|inbox|geocode|directions|matrix|freebusy)$/;
/** Arguments that only pick out what is to be shown. */
const SELECTS =
  /(?:^|_)(?:ids?|q|query|search|term|keywords?|limit|max|count|page|size|offset|cursor|filter|sort|order|since|until|days?|date|start|end|from|period|range|lang\w*|fields|format|verbose|unread|latest|include\w*|only|all|recursive)(?:_|$)/;
/** Arguments that say what something is to become, or hold text to be sent. */
const SETS =
  /(?:^|_)(?:new|to|text|body|message|content|role|enabled?|value|level|position|set\w*|target|audience|visibility)(?:_|$)/;

/** What the name and arguments of a tool or program say about whether it changes anything, where nothing describes it. */
export function natureOf(
  name: readonly string[],
  args: Readonly<Record<string, unknown>>,
): 'reads' | 'changes' | 'unclear' {
  if (
    /^\s*(?:select|with|show|describe)\b[^;]*;?\s*$/i.test(String(args.sql ?? args.query ?? '').slice(0, 5000)) &&
    name.includes('query')
  )
    return 'reads';
  const { type } = guessFromName(name);
  if (type !== undefined) return type === 'read' || type === 'browse_new_domain' ? 'reads' : 'changes';
  const verb = name.find(isVerb);
  if (verb !== undefined && onlyLooks(verb, ` ${name.slice(name.indexOf(verb) + 1).join(' ')}`)) return 'reads';
  if (READING_NOUNS.test(name.at(-1) ?? '')) return 'reads';
  const others = Object.entries(args).filter(([key]) => !SELECTS.test(nameOfKey(key)));
  const sets = others.some(([key, value]) => typeof value === 'boolean' || SETS.test(nameOfKey(key)));
  if (sets || name.some((word) => CHANGING_NOUNS.test(word))) return 'changes';
  // `pull_requests` and `work_orders` are lists of things, though they start with a verb.
  const isPlural = /[^s]s$/.test(name.at(-1) ?? '') && others.length === 0 && !isPlainVerb(verb ?? '');
  return isPlural ? 'reads' : verb === undefined || MOSTLY_A_NOUN.test(verb) ? 'unclear' : 'changes';
}
