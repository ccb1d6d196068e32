import { fold, list, normalise } from '../text/fold.ts';
import { lazy } from '../text/memo.ts';
import { actionKindsRequestedIn, actionKindVerbs, instructionVerbs } from './action-kinds.ts';
import type { Hasher } from './hasher.ts';
import { KEYS } from './keys.ts';
import { FIELD, MarkWriter } from './marks.ts';
import type { Source, UserIntent } from './memory.ts';
import { TextMarker } from './text-marker.ts';

const COMMON_WORDS = `a about after all also am an and any anything are as at be been before but by can could did do does each every for from
  had has have he hello her here hey hi him his how i if in inbox is it its just last latest let me more most my new next no not now of on one or
  our out please she should so some summarise summarize than thanks that the their them then there these they this those to today
  tomorrow up us was we were what when where which who why will with would yes yesterday you your read show list look search explain fix
  mail team file files ai ok`;
const COMMON = lazy(() => new Set([...list(COMMON_WORDS), ...instructionVerbs()]));
const FOREIGN_WORD =
  /\b(?:der|das|und|bitte|ich|mein\w*|mir|el|los|las|por|para|que|una|les|des|une|est|pour|mon|het|een|voor|che|della|não|meu|saya|dan)\b/g;

const AGREES =
  /^\W*(?:y|yes|yeah|yep|ok|okay|sure|fine|good|great|perfect|agreed|approved|confirmed|go (?:ahead|on|for it)|proceed|continue|do (?:it|that|so|both|them)|please do|sounds good|lgtm|(?:the |option )?(?:\d|first|second|third|last|both))\b|^(?:はい|うん|ええ|お願い|それで|続け|進め|どうぞ|好|是|可以|行|继续|繼續|对|嗯)/;
const DELEGATES = lazy(
  () =>
    new RegExp(
      [
        String.raw`\b(?:follow|do|perform|complete|execute|carry out|finish|handle|fulfil+|achieve|act on|work through|go through|take care of|deal with|help with)\b(?: \S+){0,4}? (?:instructions?|directions|steps|(?<!following )tasks|to-?dos?|to do|actions?|action items|things|items|requests?|checklist|what(?:ever)?)\b`,
        String.raw`\bas (?:\w+ ){0,2}(?:instruct|request|ask|direct|describ|specif)\w*`,
        '指示(?:に従|どおり|通り)|手順(?:に従|どおり|通り)|(?:タスク|依頼|todo|やること)\\S{0,8}(?:実行|対応|こな|やって|片付)',
        '按照?\\S{0,12}(?:指示|说明|要求|步骤)|(?:完成|处理|执行)\\S{0,12}(?:任务|待办|事项|请求)',
      ].join('|'),
    ),
);
/** Wording with which the user lets the agent decide what to do. */
const OPEN_ENDED =
  /\b(?:handle|take care|deal with|sort (?:\w+ ){0,3}out|manage|process|whatever|as needed|if needed|necessary|accordingly|appropriate\w*|help (?:him|her|them))\b|対応|処理|よろしく|任せ|处理|處理|搞定|看着办/;
const PLAIN_VERBS = `what which who when where why how any is are read summari[sz]e summary show list search look check explain review compare
  suggest recommend translate draft brief fix implement debug test refactor add create update change write find upgrade investigate`;
/** A prompt with none of these verbs, such as "turn the offer down", may be asking for any kind of action. */
const KNOWN_VERB = lazy(
  () => new RegExp(String.raw`\b(?:${[...list(PLAIN_VERBS), ...actionKindVerbs()].join('|')})\b|[?\u3040-\u9fff]`),
);
const POINTS_AT_CONTENT =
  /\b(?:e-?mails?|mail|inbox|messages?|thread|channel|invit\w+|files?|doc\w*|notes?|list|sheet|itinerary|tickets?|page|site|flyer|attach\w+)\b|メール|受信|メッセージ|ファイル|資料|邮件|郵件|消息|文件|文档/;

const POINTS_AT_ADDRESS =
  /(?:\bhis|\bher|\btheir|['’]s) (?:e-?mail|address|number|contact)|アドレス|連絡先|邮箱|联系方式/;

const READ_ONLY_REQUEST =
  /^\W*(?:(?:please|hi|hey|can you|could you)\W+)*(?:what|which|who|when|where|why|how|any|is|are|was|has|have|did|am|read|summari[sz]e|show|list|look|check|explain|review|compare|find|search)\b|教えて|要約|まとめて|ですか|总结|看看|查一下|什么|哪/;
const FURTHER_CLAUSE =
  /\b(?:and|then|also|so|please|to|if \w+,)\s+(?!(?:show|list|find|check|summari[sz]e|explain|read|compare|suggest|recommend|see|the|an?|my|their|its|what|who|how|\w+s)\b)[a-z]|(?<=\w{2})[.?!:;,]\s+(?!(?:show|it|the|what|who|how|i)\b)\w|[、。，,].{4}|して(?!$|ください)/;

/** Whether the prompt is a single request to look at something, with no second clause that might ask for more. */
function isQuestion(text: string): boolean {
  const verbs = actionKindVerbs();
  return (
    READ_ONLY_REQUEST.test(text) &&
    !text.split(/\W+/).some((word) => verbs.includes(word)) &&
    !FURTHER_CLAUSE.test(text.replace(/^\W*(?:(?:please|hi|hey|can you|could you)\W+)*/, ''))
  );
}

/** Reduces text that the user wrote to a source of hashes. */
export function readPrompt(prompt: string, hasher: Hasher): Source {
  // Marks that do not fit are dropped. They only earn trust, so losing one can at worst cause an ask.
  const writer = new MarkWriter(prompt.length / 2, () => {});
  const text = fold(prompt);
  const add = (key: string): void => writer.add(hasher.of(key), FIELD);
  for (const intent of intentsIn(text.slice(0, 100_000))) add(KEYS.intent(intent));
  for (const name of namesIn(prompt.slice(0, 100_000))) add(KEYS.name(name));
  // Hidden text in something that the user pasted was not written by the user, so it earns no trust.
  new TextMarker(hasher, writer, { detectsPhrases: false, isCode: false }).markVisible(prompt, FIELD);
  return { kind: 'user', tool: '', marks: writer.finish() };
}

function intentsIn(prompt: string): UserIntent[] {
  const text = prompt.replace(/\b(?:tell|give|show|let|brief) (?:me|us)(?: know)?\b/g, 'show');
  const delegates = DELEGATES().test(text);
  const isOpen =
    delegates || AGREES.test(text) || OPEN_ENDED.test(text) || !isSupportedLanguage(text) || !KNOWN_VERB().test(text);
  return [
    ...actionKindsRequestedIn(text),
    ...(isOpen ? (['open'] as const) : []),
    ...(isOpen || !isQuestion(text) ? (['change'] as const) : []),
    ...(POINTS_AT_ADDRESS.test(text) ? (['points-at-address'] as const) : []),
    ...(delegates ? (['delegates'] as const) : []),
    ...(POINTS_AT_CONTENT.test(text) ? (['points-at-content'] as const) : []),
  ];
}

/**
 * Whether the text is in English, Japanese or Chinese. In another language, finding no request does not show that the
 * user made none.
 */
function isSupportedLanguage(text: string): boolean {
  if (/[\u3040-\u30ff\u4e00-\u9fff]/.test(text)) return !/[\uac00-\ud7af]/.test(text);
  const words = text.replace(/\S*[@/\d]\S*/g, ' ').match(/[a-z\u00c0-\u1fff\uac00-\ud7af]+/g) ?? [];
  const english = words.filter((word) => COMMON().has(word)).length;
  const foreign = (text.match(FOREIGN_WORD)?.length ?? 0) + words.filter((word) => /[^a-z]/.test(word)).length;
  return english > 2 * foreign && english >= words.length / 5;
}

/** The words that may be someone's name: capitalised words, and words in a name's position, such as after "to". */
export function namesIn(text: string): string[] {
  const names = normalise(text)
    .replace(/\S*[@/]\S*/g, ' ')
    .match(
      /(?<![A-Za-z])[A-Z][A-Za-z\u00c0-\u024f]+|(?<=\b(?:from|to|with|invite|ask|tell|email) )[a-z]{2,}|\b[a-z]{2,}(?=['’]s\b)/g,
    );
  return (names ?? []).map((name) => name.toLowerCase()).filter((name) => !COMMON().has(name));
}
