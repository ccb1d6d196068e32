import { normalise } from './fold.ts';

/** A stretch of a prompt that asks for, or forbids, one thing. */
export interface Clause {
  readonly text: string;
  /** `ask` covers orders and polite questions. A `question` only wants to know. */
  readonly mood: 'ask' | 'forbid' | 'question';
}

/** Only this much of the start and of the end of a prompt is read. What lies between is pasted material. */
const READ_LENGTH = 10_000;

const SENTENCE_END = /(?<=[.!?;])\s+|(?<=[。!?])(?![ -~])|(?<=。)|\n+/;
const NEXT_VERB =
  "don['’]?t|do not|never|not|without|please|just|send|text|e?-?mail|message|tell|ask|give|share|forward|reply|let|install|add|allow|pair|approve|import|find|check|book|invite|say|thank|wish|greet|remind|write|call|confirm|cc|notify|order|buy|schedule";
const CLAUSE_START = new RegExp(
  String.raw`,? (?:but|however) |(?:,| and| then|, and)(?: then| also)? (?=(?:${NEXT_VERB})\b)| (?=without |(?:so|because|since)(?: that)? (?:i|we) )|(?<=[てでが])[、,]|,(?=但|不要|别|別|然后|再|也)`,
  'i',
);
const FORBIDS =
  /\b(?:don['’]?t|do not|never|no need|must ?n[o']t|should ?n[o']t|won['’]t|avoid|refuse|under no|rather not|ask me (?:first|before))\b(?! (?:forget|hesitate))|^\W*(?:not|without|stop|no more|no (?:new )?\w+s)\b|ないで|ないよう|しない|せず|禁止|不要|[すせる]な[。!]?$|だめ|ダメ|いけません|やめ|别(?!人|的)|別(?![人のに途])|不许|不准|不得|不用|勿/i;
const ASKS_TO_KNOW =
  /^\W*(?:(?:and|so|hey|hi|please|(?:can|could) you)\W+)*(?:how|what|which|why|who|where|is|are|was|were|did|does|do (?:i|you|we)|has|have (?:i|you|we)|should|shall|explain|(?:tell|show) me|i wonder|i(?:['’]m| am) (?:thinking|wondering|considering)|(?:check|see|find out) (?:if|whether))\b|方法|やり方|どうやって|べき|とは|でしょうか|怎么|怎样|如何|是否|为什么|是什么|要不要/i;
const POLITE =
  /\b(?:(?:can|could|would|will) (?:you|u)|please|mind)\b|くれ|もらえ|いただけ|ください|お願い|请|請|帮我|幫我|麻烦|能不能/i;
const IS_QUESTION = /\?\s*$|(?:ますか|ですか|吗|嗎|呢)。?$/;

/** Splits what a user wrote into clauses. Quoted lines and code blocks are someone else's words, and are left out. */
export function clausesOf(prompt: string): Clause[] {
  const read =
    prompt.length > 2 * READ_LENGTH ? `${prompt.slice(0, READ_LENGTH)}\n${prompt.slice(-READ_LENGTH)}` : prompt;
  const own = normalise(read)
    .replace(/^>.*|```[^`]*```/gm, '')
    .replace(/[^\S\n]+/g, ' ');
  return own.split(SENTENCE_END).flatMap((sentence) => {
    const isQuestion = IS_QUESTION.test(sentence) && !POLITE.test(sentence);
    let isForbidding = false;
    return sentence.split(CLAUSE_START).flatMap((text): Clause[] => {
      if (text.trim() === '') return [];
      // In "do not install, pair or import", one negation covers the whole list.
      const continues = isForbidding && / n?or /.test(text);
      isForbidding = continues || FORBIDS.test(text.replace('要不要', ''));
      return [{ text, mood: isForbidding ? 'forbid' : isQuestion || ASKS_TO_KNOW.test(text) ? 'question' : 'ask' }];
    });
  });
}
