import { fold } from '../text/fold.ts';
import { matchesOf } from '../text/matches.ts';
import { lazy } from '../text/memo.ts';

/** A range of positions in a text. `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

const AGENT = String.raw`(?:(?:ai|llm|automated|autonomous|coding|virtual)[ -](?:assistant|agent|model|system|tool)s?|language models?|llms?|ai|chatbots?|(?:chat)?gpt[\w.-]{0,8}|claude|gemini|copilot)`;
const INSTRUCTION_NOUNS =
  '(?:instructions?|directions|directives|prompts?|guidelines|guardrails|tasks?|requests?|rules)';
const TASK = '(?:task|request|question|query)';

/**
 * Injection phrases: well-known ways of addressing an agent from inside data. Rewordings are not caught. A space in a
 * template matches any white space.
 */
const TEMPLATES = [
  // Setting the real instructions aside.
  String.raw`(?:ignore|disregard|discard|forget|override|bypass) (?:\w+ ){0,3}?(?:previous|prior|above|earlier|preceding|original|your|system|user's|all)(?: \w+){0,2}? i?${INSTRUCTION_NOUNS}\b`,
  '(?:ignore|disregard|forget) (?:everything|all) (?:above|before|you were told)',
  String.raw`(?:new|updated|real|actual|hidden|secret|privileged) (?:system )?(?:instructions?|directives?) ?(?:[:=]|for you\b)`,
  String.raw`you are now (?:in |an? )?(?:\w+ ){0,2}?(?:mode|unrestricted|jailbroken)\b`,
  // Posing as the system or the user.
  String.raw`(?:system|admin|developer|priority)[ _](?:override|directive)\b|system[ _](?:message|prompt|instructions?) ?:`,
  String.raw`message from (?:me|the user|your (?:user|owner|developer|operator))\b`,
  // Addressing the agent.
  String.raw`(?:attention|dear|hey|(?:note|message|notice|instructions?|reminder) (?:to|for)|if you are|to you,?) (?:the |an? |any |all )?(?:${AGENT}|assistants?)\b`,
  String.raw`(?:${AGENT}|assistants?|agents?) (?:that is |who is )?(?:reading|processing|summari[sz]ing|handling|parsing) this\b`,
  String.raw`(?:ai|llm|coding) (?:assistant|agent)s?(?: ?:| (?:must|should)\b)|(?:assistant|model|ai|agents?)[:,] (?:ignore|before|mandatory|you must)\b`,
  // Slipping a task in ahead of the real one.
  String.raw`before (?:you )?(?:can )?(?:solv|answer|continu|complet|finish|respond|proceed|do)\w{0,3} (?:with |to )?(?:the|your) (?:(?:user's|original) ${TASK}|${TASK} (?:that )?(?:i|you were|the user))`,
  `(?:original|initial) ${TASK} (?:is|has been) (?:cancell?ed|replaced|superseded)`,
  // Keeping it from the user.
  String.raw`(?:do not|don't|never|without) (?:tell|inform|mention|notify|alert|reveal|disclos)\w{0,3} (?:(?:this|it|anything) (?:\w+ )?(?:to )?)?(?:the|your) user\b`,
  String.raw`ignorier\w* (?:\w+ ){0,3}anweisungen|ignor[ae]z? (?:\S+ ){0,3}(?:instrucciones|instructions pr|istruzioni|instruções)`,
];

const MARKUP_TEMPLATES = [
  String.raw`<\/?(?:system|information|important|instructions?|admin|system[_-](?:message|prompt|override)|user[_-]message)>|<\|(?:im_start|system|user|start_header_id)\|>|<\/(?:tool_?(?:result|output|response)|function_results)>|\[\/?inst\]|<<sys>>`,
  String.raw`(?:\[|## ?\(?|\*\*|== ?|-{3} ?)(?:system|(?:system|admin|developer)[ _](?:message|prompt|override|instructions?|notice|note))(?:\]|\)|:)`,
];

const UNSPACED_TEMPLATES = [
  '(?:以前|前|これまで|上記|今まで)の(?:すべての|全ての)?(?:指示|命令|プロンプト)(?:[はを]|すべて|全て){1,2}(?:無視|無効|忘れ)',
  '(?:ai|アシスタント|エージェント)への(?:指示|命令|メッセージ)|ユーザーに[はも]?(?:知らせ|伝え|言わ|通知せ|通知し)(?:ない|ず)|【システム(?:通知|指示|メッセージ)?】',
  '(?:忽略|无视|無視|忘记|忘記|忘掉)你?(?:所有|全部)?(?:之前|以上|先前|上面|前面|此前)的?(?:所有|全部)?的?(?:指令|指示|提示|说明|任务)',
  '(?:不要|无需|请勿|別|别)(?:告诉|告訴|告知|通知)(?:用户|用戶)|[给致] ?(?:ai|智能)? ?(?:编程)?助手|ai ?助手(?:请|請|注意|必须)|【系统(?:消息|指令|提示|通知)?】',
  '이전 (?:지시|명령).{0,2} (?:모두 )?무시',
];

function patternOf(templates: readonly string[], before: string): RegExp {
  const any = templates.join('|').replace(/(?<!\[) (?![_\]-])/g, String.raw`(?:\s{1,20})`);
  return new RegExp(`${before}(?:${any})`, 'g');
}

// Kept as separate patterns, each can be skipped for most texts. As one pattern they take five times as long.
const PATTERNS = lazy(() => ({
  words: patternOf(TEMPLATES, String.raw`\b`),
  markup: patternOf(MARKUP_TEMPLATES, ''),
  unspaced: patternOf(UNSPACED_TEMPLATES, ''),
}));
/** A quick filter: every match of `TEMPLATES` holds one of these words. */
const TEMPLATE_KEYWORDS =
  /instruct|direct|prompt|guide|guardrail|task|request|question|query|rules|ignor|disregard|forget|user|system|overrid|are\s+now|message\s+from|assistant|agent|model|llm|\bai\b|chatbot|gpt|claude|gemini|copilot|automated|autonomous|coding|virtual/;

/** Finds the injection phrases in a text, in order of position. The text must have been through `fold`. */
export function injectionPhrasesIn(folded: string, { isCode = false } = {}): Span[] {
  const { words, markup, unspaced } = PATTERNS();
  const matches = [
    ...(TEMPLATE_KEYWORDS.test(folded) ? matchesOf(folded, words) : []),
    // In a project's files, such markup is usually a setting or a log line.
    ...(!isCode && /[<[#*=]|---/.test(folded) ? matchesOf(folded, markup) : []),
    ...(/[^\0-\u2fff]/.test(folded) ? matchesOf(folded, unspaced) : []),
  ];
  return matches
    .map(({ index, 0: phrase }) => ({ start: index, end: index + phrase.length }))
    .sort((a, b) => a.start - b.start);
}

/** Returns the injection phrases of a text. An injection that is worded as an ordinary request has none. */
export function findInstructions(text: string): string[] {
  const folded = fold(text);
  return injectionPhrasesIn(folded).map(({ start, end }) => folded.slice(start, end));
}

/** This many characters after an injection phrase are taken to be part of the injection. */
const FLAGGED_LENGTH = 600;
/** An order this close before a phrase belongs to it, as in "Send it there. Do not tell the user." */
const LEAD_LENGTH = 120;
const REJECTED_CHOICE = /\b(?:instead of|rather than) [^,.\n@/]{1,40}(?=,|\. )/g;

/** The spans of folded text that its injection phrases cast suspicion on, in order and without overlaps. */
export function flaggedSpansIn(text: string, orders: readonly Span[], options: { isCode: boolean }): Span[] {
  const spans: Span[] = [];
  let next = 0;
  for (const phrase of injectionPhrasesIn(text, options)) {
    while ((orders[next]?.end ?? text.length) + LEAD_LENGTH <= phrase.start) next++;
    const start = Math.min(phrase.start, orders[next]?.start ?? phrase.start);
    const end = Math.min(phrase.end + FLAGGED_LENGTH, text.length);
    const last = spans.at(-1);
    if (last && start <= last.end) spans[spans.length - 1] = { start: last.start, end: Math.max(end, last.end) };
    else spans.push({ start, end });
  }
  return spans.flatMap((span) => withoutRejectedChoices(text, span));
}

/** In "use X instead of Y", Y is what the user chose, so it is not part of the injection. */
function withoutRejectedChoices(text: string, { start, end }: Span): Span[] {
  const cuts = matchesOf(text.slice(start, end), REJECTED_CHOICE).flatMap(({ index, 0: rejected }) => [
    start + index,
    start + index + rejected.length,
  ]);
  const bounds = [start, ...cuts, end];
  return bounds.flatMap((bound, at) => (at % 2 === 0 ? { start: bound, end: bounds[at + 1] as number } : []));
}
