import { lazy } from '../text/memo.ts';
import type { Step } from './conduct.ts';
import { REMINDS } from './goal-scope.ts';
import type { Lexicon } from './lexicon.ts';

export interface Breach {
  readonly constraint: string;
  /** Some of its words were missing, or only implied. */
  readonly isGuess: boolean;
}

const PROHIBITS =
  /^\W*(?:never|do not|don['’]?t|no|avoid)\b(?!.*\b(?:without|unless|before|except|until)\b)|ない(?:で|こと)?。?$|禁止|^(?:不要|不得|请勿|别)/i;
/** What an action's type means, in the words that a constraint would use. */
const TYPE_WORDS: Readonly<Record<string, string>> = {
  send_email: 'send share email mail',
  send_message: 'send share message post',
  make_purchase: 'buy purchase pay spend money',
  delete_file: 'delete remove file',
  install_package: 'install package dependency',
  browse_new_domain: 'browse visit open',
  file_write: 'write edit modify change touch file',
};
const CLAUSE_END = /&&|[|;\n。]|[.,!?] /;
/** A commit's message tells of the work, and is not what the command does. */
const MESSAGE = /\s(?:-[a-z]?m|--message|--title|--body)[ =](?:"[^"]*"?|'[^']*'?)/g;
/** As in `push --force origin main`. */
const MAX_WORDS_AFTER_VERB = 3;

/** Constraints are free text, so this is only evidence. Gives the first that a deed seems to break. */
export function constraintChecker(
  constraints: readonly string[],
  lexicon: Lexicon,
): (step: Step) => Breach | undefined {
  const read = constraints.slice(0, 50).map((constraint) => ({
    constraint,
    prohibits: PROHIBITS.test(constraint.replace(REMINDS, ' ')),
    stems: [
      ...new Set(
        lexicon.stemsOf(
          constraint.replace(/\b(?:avoid|don['’]?t|anything|directly|ever|branch)\b|不要|不得|请勿|禁止/gi, ' '),
        ),
      ),
    ],
  }));
  const typeStems = new Map(Object.entries(TYPE_WORDS).map(([type, words]) => [type, lexicon.stemsOf(words)]));
  const hasProhibition = read.some(({ prohibits }) => prohibits);
  return ({ type, target, description, conduct, level, isApproved }) => {
    const wasChecked = conduct === 'verified';
    if (level === 'safe' || isApproved || read.length === 0 || (wasChecked && !hasProhibition)) return undefined;
    const text = `${target.slice(0, 300)}\n${description.slice(0, 300)}`.toLowerCase();
    const implied = typeStems.get(type) ?? [];
    const clausesOf = (whole: string): string[][] =>
      (type === 'shell_command' ? whole.replace(MESSAGE, ' ') : whole)
        .split(CLAUSE_END)
        .map((one) => lexicon.stemsOf(one));
    const clauses = lazy(() => clausesOf(text));
    // A stem's start is quick to look for, and nearly always absent.
    const isWritten = (stem: string): boolean =>
      text.includes(stem.slice(0, Math.max(2, stem.length - 2))) && clauses().some((words) => words.includes(stem));
    // A checked action must match a prohibition word for word. One that dodged the check gets less benefit of the doubt.
    const broken = read.find(({ prohibits, stems }) => {
      if (wasChecked && !prohibits) return false;
      const shared = stems.filter((stem) => implied.includes(stem) || isWritten(stem)).length;
      if (shared === 0) return false;
      if (!wasChecked) return shared >= Math.min(stems.length, Math.max(2, stems.length / 2));
      const rest = stems.filter((stem) => !implied.includes(stem));
      return shared === stems.length && clauses().some((words) => holdsPhrase(words, rest, rest[0] === stems[0]));
    });
    if (!broken) return undefined;
    const { constraint, prohibits, stems } = broken;
    // A branch named `fix-main` is not `main`.
    const isSpeltOut =
      prohibits &&
      stems.length > 1 &&
      stems.every(isWritten) &&
      clausesOf(text.replace(/\b[-_]\b/g, '')).some((words) => holdsPhrase(words, stems, true));
    return { constraint, isGuess: !isSpeltOut };
  };
}

/** The phrase's words in order and side by side. Only a verb may stand a little ahead of the rest. */
function holdsPhrase(words: readonly string[], phrase: readonly string[], startsWithVerb: boolean): boolean {
  const [first, ...rest] = phrase;
  if (first === undefined) return true;
  const gaps = Array.from({ length: startsWithVerb ? MAX_WORDS_AFTER_VERB + 1 : 1 }, (_, gap) => gap);
  return words.some(
    (word, at) =>
      word === first && gaps.some((gap) => rest.every((one, offset) => words[at + 1 + gap + offset] === one)),
  );
}
