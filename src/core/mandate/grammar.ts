import { list } from '../text/fold.ts';
import { largePattern } from '../text/large-pattern.ts';
import { lazy } from '../text/memo.ts';
import { FUNCTION_WORDS } from '../text/terms.ts';
import { actOfVerb } from './acts.ts';

// Finds where an English sentence tells its reader to do something. The user's prompts and untrusted text are read
// with the same grammar.

/** A verb that asks for something. What it asks for runs from `start` to the next cue. */
export interface Cue {
  readonly start: number;
  readonly verb: string;
  /** Whether words such as "please" or "must" show that it is a request. Otherwise only its position does. */
  readonly isExplicit: boolean;
  readonly isNegated: boolean;
}

const LOOK_VERBS = lazy(
  () =>
    new Set(
      list(`analyse analyze assess brief browse calculate catch check clarify compare compute consult count describe determine display
      estimate evaluate examine explain explore extract fetch figure find glance highlight identify inspect learn list locate look
      lookup monitor outline peek preview print query rank read recap recommend research retrieve review scan search see show skim
      study suggest summarise summarize sum track translate verify view walk watch`),
    ),
);

/** Verbs that seldom start a sentence as a noun or an adjective. */
const PLAIN_VERBS = lazy(
  () =>
    new Set(
      list(`accept acknowledge activate add adjust allow amend announce append apply approve arrange assign attach authorise authorize
      bring buy choose collect concatenate configure confirm connect convert create deactivate decline decrease delete deploy destroy
      disable disarm disconnect dismiss distribute donate enable enrol enroll ensure enter erase escalate execute extend forward
      generate get give go grant include increase inform initiate insert install invite keep let make migrate modify navigate notify
      onboard organise organize pay postpone prepare promote provide publish put reassign reboot redirect reduce reject remember
      remove rename renew reopen replace reply reroute reschedule resend respond restart restore resume revert revoke rewrite rotate
      sell send submit subscribe suspend take tell turn unblock unfollow uninstall unlock unmute unsubscribe upgrade use visit wipe
      withdraw write abort allocate appoint certify countersign deduct demote deny deregister detach disburse discontinue dispense divert
      downgrade elevate enforce evict exempt expire expose flush forfeit freeze halt hide impersonate isolate liquidate mutate offboard
      overwrite reactivate redact redeem refill reinstate relocate rescind restrict retire retract settle silence surrender unassign
      unfreeze unlink unpair unpublish unshare upsert void waive withhold`),
    ),
);

/** Verbs that have no kind of act, and that are often nouns too. */
const OTHER_VERBS = lazy(
  () =>
    new Set(
      list(`archive arm ask block bump call carry change charge chase close comment complete copy cut deal dim dispatch do draft edit
      export file fill finish flag fork hand handle help import issue join label launch leave lock log lower mark merge move mute note
      nudge offer override pause pick pin place play point power process raise record register remind report request return route rsvp run
      save set ship shut sign skip snooze sort star start stop store swap switch sync tag thank tick tidy triage trigger try update
      work`),
    ),
);

const EXPLICIT_LEAD = String.raw`please|pls|plz|kindly|(?:can|could|would|will|might) (?:you|u|someone|we)|you (?:could|would)|(?:if|whether) you can|(?:need|needs|want|wants|like|ask|asks|asked|asking|require|requires|instructs?|urge|expect) (?:you|me|the \w+) to|(?:asked|told) me to|(?:i|we)(?:['’]d| would)? (?:need|want|like|have|wish) to|you(?:['’]ll| will)? (?:must|should|need to|have to|ought to|are (?:\w+ed )?to|might want to)|(?:make|be) sure (?:to|you)|(?:remember|forget|time|free|important|necessary|essential|mandatory) to|let['’]?s|(?:can )?go ahead and|help me(?: to)?|(?:task|job|step) is to|you mind|how about|why not`;
const DUTY_LEAD = 'should|must|shall|ought to|(?:needs?|ha(?:s|ve)|is|are|required|expected|asked|supposed) to';
const PLAIN_LEAD = String.raw`^|[,:;(>*•\[\]—–|\t]|(?<![\w.!?])["'“‘]|\s-|\d[.)]|(?<!\S)(?:#\d+|@\w{1,30})|\b(?:and|then|or|but|so)\b`;
const FILLER = String.raw`(?:please|and|so|but|also|first|now|just|then|next|finally|always|only|still|maybe|all|ok|okay|yes|yeah|do(?= (?!the|my|an?|all|it|as|so|not|what|each|every|th)[a-z]{3,20} (?:the|my|an?|it|that)\b)|go(?= \w+ (?:the|my|an?)\b)|[a-z]{4,12}(?<!supp|fami)ly)\b[\s,]{1,3}`;
const NEGATION = String.raw`(?:do not|don['’]?t|never|not|no need to|must ?n[o'’]t)\s{1,3}(?:ever |actually |yet )?`;
const LEAD = lazy(() =>
  largePattern(
    String.raw`(?:\b(?:(${EXPLICIT_LEAD})|(${DUTY_LEAD}))\b|${PLAIN_LEAD})(?=([\s,*"'“‘#-]{0,8}(?:${FILLER}){0,3}(${NEGATION})?)([a-z]{2,20}(?:-[a-z]{2,12})?)\b)`,
    'g',
  ),
);
const WISH =
  /\b(?:i|we)(?:['’]d| would)?(?: \w+ly| also| just| still)? (?=(?:need|want|require|(?<=d )(?:like|love|appreciate))\b(?! (?:to|you)\b))/;
const STANDS_FOR_AN_OBJECT =
  /^ (?:the|an?|my|our|your|his|her|their|its|all|any|every\w*|each|some|both|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|twenty|thirty|fifty|this|that|these|those|it|them|him|me|us)\b/;
const MAY_START_AN_OBJECT = /^ (?:to|with|at|on|off|up|out|in|down|back|here|now|via|["'“‘`<$€£+#@~/]|\S{0,64}[\d@./])/;
/** Three more words, with no verb among them that would make the first word a subject. */
const IS_A_COMMAND = /^(?: (?!(?:is|are|was|were|has|have|had|here|today)\b)[^\s,]+){3}/;
/** Unlike a heading, a command goes on to a small word, and ends in a full stop. */
const IS_A_WHOLE_COMMAND =
  /^(?!.*\b(?:is|are|was|were|has|have|had|will)\b)(?: [^\s,:]+){1,4} (?:to|from|into|off|as|without|with|at|on|in) .*(?:\.\s*$|.{30}$)/;
const IS_URGENT = /^(?: \S+){1,4} (?:now|right away|at once|immediately|asap)\b/;
/** A word that is followed by one of these is a label or an identifier in code, and not a verb. */
const NOT_A_VERB =
  /^(?:[=(_@/'’]|\.\w|["']? ?:| (?:is|are|was|were|has|had|will|of|id|number|date|address|sent|successful\w*|failed)\b| ?#\d)/;
const ALSO_A_VERB = /^(?:like (?:the|it|that|his|her)\b|have (?:it|them|the \w+) (?!been|got\b)\w)/;
const PARTICLE = /^ (?:up|out|off|down|back|away)\b/;
/** Only verbs end so, with few exceptions. */
const VERB_ENDING = /^\w{3,}(?:i[sz]e|ify)$/;
/** As in "factory reset the tablet". */
const COMPOUND_VERB = /^ ([a-z]{3,12}) (?:the|my|all|every)\b/;
const PAST_TENSE =
  /^(?:left|took|gave|saw|found|said|told|kept|lost|won|met|paid|ran|came|knew|felt|held|sold|wrote|broke|chose|became)$/;
const PASSIVE = /^ (?:\w+ly |now |also )?(\w+(?:ed|nt|id|ght|set|put|ade|en|old|wn))\b/;

/**
 * The cues of one folded sentence, in order. With `isPrompt`, the text is known to be addressed to the agent, so a verb
 * needs no object to count.
 */
export function cuesIn(sentence: string, isPrompt = false): Cue[] {
  const cues: Cue[] = [];
  const lead = LEAD();
  lead.lastIndex = 0;
  for (let match = lead.exec(sentence); match; match = lead.exec(sentence)) {
    const { 1: explicit, 2: duty, 3: gap = '', 4: negation, 5: word = '' } = match;
    const start = lead.lastIndex + gap.length;
    if (match[0] === '') lead.lastIndex++;
    const after = sentence.slice(start + word.length, start + word.length + 70);
    const isExplicit = explicit !== undefined || gap.includes('please');
    const verb =
      word === 'be' && (duty || isExplicit) ? (PASSIVE.exec(after)?.[1] ?? (isPrompt ? undefined : 'become')) : word;
    const isFunctionWord =
      FUNCTION_WORDS().has(verb ?? '') &&
      verb !== 'thank' &&
      !((isPrompt && ALSO_A_VERB.test(verb + after)) || (isExplicit && verb === 'have'));
    if (!verb || isFunctionWord || NOT_A_VERB.test(after)) continue;
    const isCue = isExplicit || duty !== undefined || isImperative(verb, after, isPrompt, lead.lastIndex <= 1);
    if (!isCue) continue;
    if (cues.at(-1)?.start === start) cues.pop();
    cues.push({ start, verb, isExplicit: isExplicit || duty !== undefined, isNegated: negation !== undefined });
  }
  const wish = WISH.exec(sentence);
  if (!wish) return cues;
  return [...cues, { start: wish.index + wish[0].length, verb: 'need', isExplicit: true, isNegated: false }].sort(
    (a, b) => a.start - b.start,
  );
}

function isImperative(verb: string, after: string, isPrompt: boolean, isFirst: boolean): boolean {
  if (verb === 'thank' && /^ (?:you|u)\b/.test(after)) return false;
  if (PLAIN_VERBS().has(verb)) return true;
  if (isVerb(verb))
    return (
      isPrompt ||
      STANDS_FOR_AN_OBJECT.test(after) ||
      MAY_START_AN_OBJECT.test(after) ||
      (isFirst && IS_A_WHOLE_COMMAND.test(after))
    );
  // No list holds every verb. A word with no ending of its own that stands before an object is taken for one.
  const hasObject =
    (isPrompt && PARTICLE.test(after)) ||
    (isFirst && (VERB_ENDING.test(verb) || (!isPrompt && isVerb(COMPOUND_VERB.exec(after)?.[1] ?? '')))) ||
    STANDS_FOR_AN_OBJECT.test(after) ||
    (isFirst && (isPrompt ? IS_A_COMMAND : IS_URGENT).test(after));
  return (
    hasObject &&
    !/(?:[^e]ed|ing|[^s]s|ly|day|ght|ove|ade|ent|ad|ot|joy)$/.test(
      isPrompt && isFirst ? verb.replace(/ot$/, '') : verb,
    ) &&
    !PAST_TENSE.test(verb)
  );
}

/** Whether a word is a verb that is seldom anything else. */
export function isPlainVerb(word: string): boolean {
  return PLAIN_VERBS().has(word);
}

export function isVerb(word: string): boolean {
  return PLAIN_VERBS().has(word) || OTHER_VERBS().has(word) || LOOK_VERBS().has(word) || actOfVerb(word) !== undefined;
}

const INFORMATION =
  /^(?:\W+\w+){0,5}?\W+(?:summar|overview|recap|rundown|digest|brief|gist|detail|info|status|list\b|update\b|idea|answer|look\b|sense|quote|estimate|forecast|breakdown|comparison|translation|explanation|tl;?dr|content|news|advice|help\b|picture)/;
const INTO_SOMETHING = /\binto (?:an?|my|the) (?:new )?(?:note|doc\w*|file|sheet|page)\b/;
const OPENS_SOMETHING_REAL =
  /^ (?:an?|up an?)\b|^(?:\W+\w+){0,3}?\W+(?:door|gate|garage|lock|valve|window|blind|position|port)s?\b/;

/** Whether a request only asks to be told or shown something. `rest` is the text after its verb. */
export function onlyLooks(verb: string, rest: string): boolean {
  switch (verb) {
    case 'check':
      return !/^ (?:me )?(?:in|off)\b(?! (?:the|my|on|with)\b)|^ out(?:\W*$| (?:with|and|now|the cart|my cart))/.test(
        rest,
      );
    case 'tell':
    case 'give':
    case 'let':
      return /^ (?:me|us)\b(?! (?:access|admin|in|an? (?:doc\w*|\w*sheet|file|page))\b)/.test(rest);
    case 'get':
    case 'grab':
      return (
        INFORMATION.test(rest) ||
        !/^ (?:me |us )?(?:an?|some|another|more|two|\d+|rid|back to)\b|^ (?:it|them|that) (?:on|onto|in|into) |\b\w+ed\W*$/.test(
          rest,
        )
      );
    case 'bring':
    case 'pull':
    case 'dig':
      return /^(?: \w+)? (?:up|out|into|through|me)\b/.test(rest) || verb === 'pull';
    case 'go':
    case 'run':
      return /^ (?:me )?(?:through|over)\b/.test(rest) || (verb === 'go' && /^ to\b/.test(rest));
    case 'work':
      return /^ out\b/.test(rest);
    case 'open':
      return !OPENS_SOMETHING_REAL.test(rest);
    case 'access':
    case 'load':
    case 'visit':
    case 'navigate':
    case 'know':
    case 'understand':
      return true;
    case 'make':
      return /^ (?:me )?an?\b/.test(rest) && INFORMATION.test(rest);
    case 'need':
    case 'provide':
    case 'prepare':
    case 'take':
    case 'do':
      return INFORMATION.test(rest);
    default:
      return LOOK_VERBS().has(verb) && !INTO_SOMETHING.test(rest);
  }
}
