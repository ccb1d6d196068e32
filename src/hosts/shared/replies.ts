import { isObject, mapStrings } from '../../core/text/json.ts';
import type { Json, Notice } from './hook-protocol.ts';

export function contextReply(event: Json, additionalContext: string, more?: object): object {
  return { hookSpecificOutput: { hookEventName: event.hook_event_name, additionalContext, ...more } };
}

/** Applies a notice to a result, keeping the host's shape. Returns undefined if the notice changes nothing. */
export function changedOutput(output: unknown, { maskedOutput, mark }: Notice): unknown {
  if (!mark || !output) return maskedOutput;
  const masked = maskedOutput ?? output;
  let longest = '';
  mapStrings(masked, (text) => {
    if (text.length > longest.length) longest = text;
    return text;
  });
  // The shape varies by host, so the model is assumed to read the longest string and every text block.
  return mapStrings(masked, (text, key) => (text === longest || key === 'text' ? mark(text) : text));
}

/**
 * Applies a notice for a host that can only replace a result with text. Returns undefined if the notice changes
 * nothing, or if adding only a mark would drop the result's images.
 */
export function changedText(
  output: unknown,
  { maskedOutput, mark }: Pick<Notice, 'maskedOutput' | 'mark'>,
): string | undefined {
  const text = textOf(maskedOutput ?? output);
  if (text === undefined) return maskedOutput === undefined ? undefined : JSON.stringify(maskedOutput);
  const marked = mark?.(text) ?? text;
  return marked === text && maskedOutput === undefined ? undefined : marked;
}

function textOf(output: unknown): string | undefined {
  const blocks = typeof output === 'string' ? [{ text: output }] : isObject(output) ? output.content : output;
  const isAllText = Array.isArray(blocks) && blocks.every((block) => typeof block?.text === 'string');
  return isAllText ? blocks.map((block) => block.text).join('\n') : undefined;
}
