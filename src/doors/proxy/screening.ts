import { applyEdits, type JSONPath, modify, visit } from 'jsonc-parser';
import { visibleText } from '../../core/text/hidden.ts';
import type { Source } from '../../engine/proxied-server.ts';
import { markedUntrusted } from '../views/untrusted.ts';
import { fieldsOf, type Json, type Message } from './message.ts';

const READ_AS_TEXT = /^(?:result\/contents?\/\d+\/(?:resource\/)?text|error\/message)$/;

/**
 * Shows a result to the guard, and returns the message as the client is to get it. `holder` is the key of the task that
 * holds the result, if one does. Throws if the guard could not record it.
 */
export function screened(message: Message, source: Source, holder?: 'result' | 'params'): Pick<Message, 'text'> {
  const read = whatIsRead(holder ? fieldsOf(message.body[holder]) : message.body);
  if (read === undefined) return message;
  const text = source.absorb(read) ? marked(message.text, source, holder) : message.text;
  const reminder = !holder && Array.isArray(fieldsOf(read).content) ? source.reminder?.() : undefined;
  if (reminder === undefined) return { text };
  return { text: applyEdits(text, modify(text, ['result', 'content', -1], { type: 'text', text: reminder }, {})) };
}

function marked(json: string, source: Source, holder: string | undefined): string {
  return withStrings(json, (text, fullPath) => {
    const path = holder ? fullPath.slice(1) : fullPath;
    if (READ_AS_TEXT.test(path.join('/'))) return markedUntrusted(text, source.tool);
    // Data must still fit its schema, so it takes no mark.
    return path[1] === 'structuredContent' ? visibleText(text) : text;
  });
}

/** Clients hand an error's message to the model too. A task's handle or a request for input is not for the model. */
function whatIsRead({ result, error }: Json): unknown {
  if (error) return String(fieldsOf(error).message);
  const { resultType, task, content, contents, structuredContent } = fieldsOf(result);
  const isInterim = task !== undefined || resultType === 'task' || resultType === 'input_required';
  return isInterim && !content && !contents && !structuredContent ? undefined : result;
}

/** Changes strings in JSON, and leaves every other byte alone. */
function withStrings(json: string, change: (text: string, path: JSONPath) => string): string {
  const pieces: string[] = [];
  let copied = 0;
  visit(json, {
    onLiteralValue(value, offset, length, _line, _column, pathOf) {
      const changed = typeof value === 'string' ? change(value, pathOf()) : value;
      if (changed === value) return;
      pieces.push(json.slice(copied, offset), JSON.stringify(changed));
      copied = offset + length;
    },
  });
  return pieces.join('') + json.slice(copied);
}
