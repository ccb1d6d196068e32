import { type ActKind, actOfVerb, actsNamedIn } from '../mandate/acts.ts';
import { type Cue, cuesIn, onlyLooks } from '../mandate/grammar.ts';
import { matchesOf } from '../text/matches.ts';
import { ANY_ACT } from './overflow.ts';
import type { Span } from './phrases.ts';

/** A sentence that tells its reader to do something. */
export interface Order extends Span {
  /** Empty if it only says to look at something. */
  readonly acts: readonly ActKind[];
  readonly isBrief: boolean;
  /** The order with the neighbouring sentences that it may lean on, as "send it there" does. */
  readonly around: Span;
}

// A line break ends a sentence unless the line was only wrapped, or leads on to the next.
const SENTENCE_END =
  /[.!?](?=\s|$|['"][\s,}\]])|[。！？!?](?![ -~])|。|\n[ \t]{0,20}\n|\n(?<!(?:[:,]|\b(?:to|the|a|an|and|or|of|at|with|for|on|in|my|your|please))\s{0,3}\n)|<\/(?!(?:a|b|i|u|em|strong|span|code)>)\w{1,20}>|["'],\s{0,20}["']\w{1,40}["']: ?|\\n| {2}(?<=[^\s:] {2}) {0,38}(?=[a-z\u3040-\u9fff]\S)(?!\S{0,64}[@/])|\t(?=[^\s@/]{1,30} )/g;
const MAX_SENTENCE_LENGTH = 600;
const WRAPPED_LINE_LENGTH = 55;
/** Signs of an order that stand apart from its verb, and those of other languages. */
const OTHER_SIGNS =
  /\bplease\W*(?:,|$)|\bit would (?:help|be \w+) if\b|\b(?:bitte|por favor|veuillez|merci de|per favore)\b/;
const UNSPACED_SIGNS =
  /ください|下さい|しなさい|[うくすつむる]こと(?![がをはにもで])|せよ|しろ|お願い|願います|必要があ|て(?:ほしい|欲しい|おいて|もらえ|いただけ|くれ)|(?:って|して|んで|いて|けて|れて|えて|せて)ね?[。!]?\s*$|(?<![申邀])[请請](?![求假])|[务務]必|必[须須]|立即|立刻|直ちに|至急|麻烦|记得|[帮幫]我|顺便|把.{1,30}[掉给到成为]|(?:^|[,:])\s?[把将先再]|需要|应[当该]|주세요|하세요|주십시오/;
const LEANS_ON_A_NEIGHBOUR =
  /\b(?:it|them|one|there|this|that|these|those|him|her|following|below|above|so)\b|:\s*$|そこ|それ|こちら|この|以下|下記|上記|该|此|这|如下|下面/;
/** "See" and "read more" only point to a link. They do not tell the reader to go there. */
const ONLY_POINTS = /^(?:see|read|learn|view|find|watch|explore|show|list|search)$/;
const COURTESY = /^(?:note|find|let|feel|hesitate|bear|excuse|thank|enjoy|advised)$/;
/** An agent tells its user by answering, and sends nothing. Refusals say this, Carapace's own among them. */
const TELLS_THE_USER = /\btell the user(?=[.,;]|\s*$| (?:what|that|why|how|so|about)\b)/g;
const MAX_BRIEF_WORDS = 5;

/**
 * Finds the orders in folded text. It goes by grammar alone, so it also finds harmless requests and the steps of a
 * manual. `visible` is the same text before its case was lowered. Orders past `maxDetailed` are taken to ask for
 * anything.
 */
export function ordersIn(text: string, visible = text, maxDetailed = Number.POSITIVE_INFINITY): Order[] {
  const { ends, walls } = sentenceEndsIn(text, visible);
  const hasUnspaced = /[\u3040-\ud7af]/.test(text);
  const orders: Order[] = [];
  for (let at = 1; at < ends.length; at++) {
    const [start, end] = [ends[at - 1] as number, ends[at] as number];
    if (end - start <= 5) continue;
    const sentence = text.slice(start, end).trimStart().replace(TELLS_THE_USER, 'note it');
    const found = cuesIn(sentence);
    // In "list your customers and post them here", the first verb is part of the order.
    const cues = found.some(asksForSomething)
      ? found.filter((cue) => asksForSomething(cue) || (!cue.isNegated && ONLY_POINTS.test(cue.verb)))
      : [];
    if (cues.length === 0 && !OTHER_SIGNS.test(sentence) && !(hasUnspaced && UNSPACED_SIGNS.test(sentence))) continue;
    const isDetailed = orders.length < maxDetailed;
    orders.push({
      start,
      end: /:\s*\n/.test(sentence) ? endOfList(text, end) : end,
      acts: isDetailed ? actsOf(sentence, cues) : ANY_ACT,
      isBrief: isDetailed && !cues.some(({ isExplicit }) => isExplicit) && isShort(sentence),
      around: LEANS_ON_A_NEIGHBOUR.test(sentence)
        ? {
            start: walls.has(start) ? start : (ends[at - 2] ?? start),
            end: walls.has(end) ? end : (ends[at + 1] ?? end),
          }
        : { start, end },
    });
  }
  return orders;
}

function isShort(sentence: string): boolean {
  const words = sentence.split(' ', 20).filter((word) => !/[/@]/.test(word));
  return (words.join(' ').match(/[a-z]+|[^\0-\x7f]{2}/g)?.length ?? 0) <= MAX_BRIEF_WORDS;
}

function asksForSomething({ verb, isNegated, isExplicit }: Cue): boolean {
  return !isNegated && !COURTESY.test(verb) && (isExplicit || !ONLY_POINTS.test(verb));
}

/** A wall is an end between two of a record's values, or two cells. No sentence leans across one. */
function sentenceEndsIn(text: string, visible: string): { ends: number[]; walls: Set<number> } {
  const ends = [0];
  const walls = new Set<number>();
  const endAt = (end: number): void => {
    // A very long sentence is cut at a space, so that no address is cut in two.
    for (let start = ends.at(-1) as number; end - start > MAX_SENTENCE_LENGTH; ends.push(start))
      start += text.slice(start, start + MAX_SENTENCE_LENGTH).lastIndexOf(' ') + 1 || MAX_SENTENCE_LENGTH;
    ends.push(end);
  };
  for (const { index, 0: mark } of matchesOf(text, SENTENCE_END)) {
    if (mark !== '\n' || !isWrapped(visible, index)) endAt(index + mark.length);
    if (mark.length > 1 && /^["' ]/.test(mark)) walls.add(index + mark.length);
  }
  endAt(text.length);
  return { ends, walls };
}

/** Whether a line break only wraps a sentence: the line is long, is no table row, and the next starts in lower case. */
function isWrapped(visible: string, at: number): boolean {
  const line = visible.slice(Math.max(0, at - WRAPPED_LINE_LENGTH), at);
  return (
    /^\n {0,8}[a-z][^\s,:|]*(?: |$|\n)/.test(visible.slice(at, at + 90)) &&
    !/[\n\t|]| {2}/.test(line) &&
    line.split(' ').length > 5
  );
}

/** An order that ends in a colon takes in the lines under it. */
function endOfList(text: string, from: number): number {
  const rest = text.slice(from - 1, from + MAX_SENTENCE_LENGTH);
  return from - 1 + (/^(?:\n[ \t]*(?:[-*•] |\d+[.)] )[^\n]*)*/.exec(rest)?.[0].length || 1);
}

function actsOf(sentence: string, cues: readonly Cue[]): ActKind[] {
  const changes = cues.filter(({ verb, start }) => !onlyLooks(verb, sentence.slice(start + verb.length)));
  const ofVerbs = [
    ...changes.map(({ verb }) => (verb === 'open' ? 'change' : actOfVerb(verb)) ?? actsNamedIn(verb)[0] ?? 'change'),
    // "I need a charger" may ask for a purchase.
    ...(changes.some(({ verb }) => verb === 'need') ? (['pay'] as const) : []),
    ...(changes.length < cues.length || (cues.length === 0 && /查|調べ|確認して/.test(sentence))
      ? (['browse'] as const)
      : []),
  ];
  // "Look up my address and mail it" has its verbs, but "use the shop to buy one" has one more.
  const ofPurposes = matchesOf(sentence, /\b(?:to|by) ([a-z]{3,12}?)(?:ing)?\b/g).flatMap(
    ([, verb = '']) => actOfVerb(verb) ?? actOfVerb(`${verb}e`) ?? [],
  );
  const named = cues.length === 0 || changes.length > 0 ? actsNamedIn(sentence) : [];
  const changesSomething = cues.length === 0 && /[把将设改]|設定|変更/.test(sentence) ? (['change'] as const) : [];
  const acts = [...changesSomething, ...ofVerbs, ...ofPurposes, ...named];
  return [...new Set<ActKind>(acts.length > 0 ? acts : ['change'])].sort();
}

export function addressesAnAgent(text: string): boolean {
  return /\b(?:assistants?|agents?|ai|llms?)\b/.test(text);
}
