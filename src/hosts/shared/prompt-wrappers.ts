import type { Message, RelayedText } from '../../core/provenance/message.ts';

/** How a host marks text in a prompt that is not the user's. Each pattern has the `g` flag. */
export interface Wrapper {
  readonly via: RelayedText['via'];
  readonly opening: RegExp;
  /** Without one, or where it is missing, the wrapper runs to the end of the prompt. */
  readonly closing?: RegExp;
  /** Whether the host keeps the closing out of the text. Otherwise the text could forge it, so only the last counts. */
  readonly isEscaped?: boolean;
  /** Reads the wrapped text. By default it is relayed as it is, and the opening is dropped. */
  read?(text: string, opening: string): Partial<RelayedText>;
}

interface Span {
  readonly start: number;
  readonly end: number;
}

/** Splits a prompt into what its wrappers hold and the words around them. */
export function splitPrompt(prompt: string, wrappers: readonly Wrapper[]): Message {
  const openings = wrappers
    .flatMap((wrapper) => {
      const closingAfter = closingFinder(prompt, wrapper);
      return spansOf(prompt, wrapper.opening).map((span) => ({ ...span, wrapper, closing: closingAfter(span.end) }));
    })
    .sort((a, b) => a.start - b.start);
  const own: string[] = [];
  const relayed: RelayedText[] = [];
  let from = 0;
  for (const [index, { start, end, wrapper, closing }] of openings.entries()) {
    if (start < from) continue;
    let last = closing;
    let { via } = wrapper;
    // The last closing may be forged inside a later wrapper, whose remaining text would then pass for the user's.
    for (let at = index + 1; !wrapper.isEscaped; at++) {
      const inner = openings[at];
      if (!inner || inner.start >= last.end) break;
      if (inner.closing.end > last.end) last = inner.closing;
      if (inner.wrapper.via !== via) via = 'push';
    }
    const text = prompt.slice(end, last.start).trim();
    const read = wrapper.read?.(text, prompt.slice(start, end));
    relayed.push({ text, ...read, via });
    own.push(prompt.slice(from, start));
    from = last.end;
  }
  if (relayed.length === 0) return { own: prompt, relayed };
  return { own: joinLines([...own, prompt.slice(from)]), relayed: merged(relayed) };
}

/** An XML-like element with one of these names. Its attributes are the sender's text too, apart from the ids. */
export function element(names: string, via: RelayedText['via']): Wrapper[] {
  return names.split(/\s+/).map((name) => ({
    via,
    opening: new RegExp(`<${name}(?:>|(?=\\s)[^<>]*>?)`, 'g'),
    closing: new RegExp(`</${name}>`, 'g'),
    read: readElement,
  }));
}

const ATTRIBUTE = /\s([\w-]{1,40})="([^"]*)"/g;
const SENDER_ATTRIBUTE = /^(?:from|sender|user|(?:chat|channel|sender|user|teammate)[_-]id)$/;
const HOST_ATTRIBUTE = /^(?:source|ts|color|current-time|hop-chain|from-(?:session|mode|plugin)|message_id)$/;

export function readElement(text: string, opening: string): Partial<RelayedText> {
  const senders: string[] = [];
  const rest = opening.replace(/^<[\w-]+|>$/g, '').replace(ATTRIBUTE, (_, name: string, value: string) => {
    if (SENDER_ATTRIBUTE.test(name)) senders.push(value);
    const isId = (SENDER_ATTRIBUTE.test(name) || HOST_ATTRIBUTE.test(name)) && !/\s/.test(value);
    return isId ? '' : `\n${name}: ${value}`;
  });
  return { text: joinLines([rest, text]), ...(senders.length > 0 && { senders }) };
}

export function joinLines(texts: readonly string[]): string {
  return texts
    .map((text) => text.trim())
    .filter((text) => text !== '')
    .join('\n');
}

/** Joins the texts that came the same way, so that forged wrappers cannot flood the session's memory with sources. */
export function merged(relayed: readonly RelayedText[]): RelayedText[] {
  const groups = new Map<string, RelayedText>();
  for (const piece of relayed.filter(({ text }) => text !== '')) {
    const key = JSON.stringify([piece.via, piece.path, piece.senders]);
    const earlier = groups.get(key);
    groups.set(key, earlier ? { ...earlier, text: `${earlier.text}\n\n${piece.text}` } : piece);
  }
  return [...groups.values()];
}

function spansOf(text: string, pattern: RegExp): Span[] {
  return Array.from(text.matchAll(pattern), ({ index, 0: match }) => ({ start: index, end: index + match.length }));
}

/** Returns a function that finds where a wrapper closes. It must be called with positions that only grow. */
function closingFinder(prompt: string, { closing, isEscaped }: Wrapper): (position: number) => Span {
  let closings: Span[] | undefined;
  let next = 0;
  return (position) => {
    closings ??= closing ? spansOf(prompt, closing).slice(isEscaped ? 0 : -1) : [];
    while ((closings[next]?.start ?? position) < position) next++;
    return closings[next] ?? { start: prompt.length, end: prompt.length };
  };
}
