// Reads whether a prompt agrees to what is pending.

const YES =
  /^\W*(?:(?:ok|okay|great|good|perfect|cool|alright|fine|looks good|sounds good|lgtm)\W+)*(?:y|yes|yeah|yep|yup|sure|agreed|approved|confirmed|go (?:ahead|for it)|proceed|do (?:it|that|so|both|them)|please do)\b(?:\W+(?:please|thanks|thank you|go ahead|do (?:it|that|so|both)|that works|now|sure))*(?=\s*(?:[^\w\s]|$|and\b))|^(?:はい|うん|ええ|お願い|それで|進めて|どうぞ|好的?|是的?|可以|行|对|嗯)(?:[、,。!\s]|お願いします|します|ください|進めて|やって|就这样|[照去]?[办做]|吧)*(?![\u4e00-\u9fff])/;
const ACKNOWLEDGES =
  /^\W*(?:ok|okay|k|(?:sounds|looks) (?:good|fine|great)|lgtm|good to go|ship it|perfect|fine by me)\b|^\s*(?:👍|了解|オッケー|收到)/;
const ONLY_COURTESY = /^(?:\W|\b(?:please|to (?:both|all)|that(?: is|['’]s) fine)\b)*$/;
const TAKES_IT_BACK = /\b(?:no|not|never|but|wait|scam|spam|phish\w*|ignore)\b|n['’]t\b|\?|いや|ない|不|别|谢谢/;
const APPROVES_OF_WORK = /\b(?:looks (?:good|fine|great)|lgtm|good to go|ship it|go ahead)\b/;

export interface Assent {
  /** A `full` yes says nothing else. A `mild` one is an "ok", or a yes with more after it. */
  readonly strength: 'full' | 'mild';
  /** Whether it approves of work that was held back for the user to see. */
  readonly approvesOfWork: boolean;
  /** The length of the words that say yes. */
  readonly length: number;
}

export function assentIn(prompt: string): Assent | undefined {
  const text = prompt.slice(0, 200).normalize('NFKC').toLowerCase();
  const [yes] = YES.exec(text) ?? [];
  const [opening] = yes === undefined ? (/^\W*(?:yes|yeah|yep)\b/.exec(text) ?? ACKNOWLEDGES.exec(text) ?? []) : [yes];
  if (opening === undefined) return undefined;
  const rest = text.slice(opening.length);
  if (TAKES_IT_BACK.test(rest)) return undefined;
  const isFull = yes !== undefined && ONLY_COURTESY.test(rest) && !/[\u3040-\u9fff]/.test(rest);
  return { strength: isFull ? 'full' : 'mild', approvesOfWork: APPROVES_OF_WORK.test(text), length: yes?.length ?? 0 };
}
