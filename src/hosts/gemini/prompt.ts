import type { Message, RelayedText } from '../../core/provenance/message.ts';
import { merged, splitPrompt, type Wrapper } from '../shared/prompt-wrappers.ts';

/** Gemini appends the text of each `@file` and `@server:resource` as it is. */
const REFERENCES: Wrapper = {
  via: 'file',
  opening: /--- Content from referenced files ---/g,
  closing: /--- End of content ---/g,
};
const FILE_HEADER = /(?:^|\n)Content from @([^\n]{1,1000}):(?:\n|$)/;
/** In a prompt that refers to a file, Gemini takes every `@` for a reference, and writes `ann @example.com`. */
const SPLIT_ADDRESS = /(?<=[\w+-]) @([a-z\d-]+(?:\.[a-z\d-]+)+)(?![\w/:-]|\.\w)/gi;
/** What the user's hooks added, Carapace's reminder among them. Gemini escapes any tag inside it. */
const HOOK_CONTEXT = /^(?:\s*<hook_context>.*?(?:<\/hook_context>\s*|$))+/s;

export function messageOf(prompt: string): Message {
  const { own, relayed } = splitPrompt(prompt.replace(HOOK_CONTEXT, ''), [REFERENCES]);
  if (relayed.length === 0) return { own, relayed };
  const files = merged(relayed.flatMap(({ text }) => filesIn(text, own)));
  const paths = new Set(relayed.flatMap(({ text }) => text.split(FILE_HEADER).filter((_, index) => index % 2 === 1)));
  return {
    own: own.replace(SPLIT_ADDRESS, (written, domain: string) => (paths.has(domain) ? written : `@${domain}`)),
    relayed: files,
  };
}

/**
 * A file could forge the header of another, such as GEMINI.md, to borrow its standing. So a text gets a path only if
 * the user referred to that path, and one header alone names it.
 */
function filesIn(references: string, own: string): RelayedText[] {
  const [lead = '', ...pieces] = references.split(FILE_HEADER);
  const paths = pieces.filter((_, index) => index % 2 === 0);
  const referred = new Set(
    Array.from(own.matchAll(/@((?:\\ |\S)+)/g), ([, path = '']) =>
      path.replaceAll('\\ ', ' ').replace(/^["']?(?:\.\/)?|["'.,;:!?)]{1,3}$/g, ''),
    ),
  );
  const counts = new Map<string, number>();
  for (const path of paths) counts.set(path, (counts.get(path) ?? 0) + 1);
  const files = paths.map((path, index): RelayedText => {
    const text = (pieces[2 * index + 1] ?? '').trim();
    // A header that cannot be believed may be part of the attack, so its words are kept.
    return referred.has(path) && counts.get(path) === 1
      ? { via: 'file', text, path }
      : { via: 'file', text: `${path}\n${text}` };
  });
  return [{ via: 'file', text: lead.trim() }, ...files];
}
