import { mapStrings } from '../text/json.ts';
import { hasNotice, withoutNotices } from './notices.ts';

/** Keys that hold an image or other bytes, or a copy of the result meant for display. The model does not read these. */
const NOT_READ = /^(?:base64|blob|returnDisplay|originalFile|structuredPatch|_meta)$/;
const MAX_DEPTH = 8;

/** Returns the texts and structured data that the model reads in a result, without the host's or MCP's wrapping. */
export function partsOf(result: unknown, isBuiltInTool: boolean): unknown[] {
  return unwrapped(result, isBuiltInTool).map((part) => (hasNotice(part) ? mapStrings(part, withoutNotices) : part));
}

function unwrapped(result: unknown, isBuiltInTool: boolean): unknown[] {
  if (typeof result !== 'object' || result === null) return typeof result === 'string' ? [result] : [];
  const { content, contents, structuredContent } = result as Record<string, unknown>;
  const blocks = Array.isArray(result) ? result : (content ?? contents);
  if (!Array.isArray(blocks) || !blocks.every(isBlock))
    return isBuiltInTool ? [textsIn(result, 0).join('\n\n')] : [result];
  const texts = blocks.flatMap((block): unknown =>
    block.type === 'resource_link' ? block : textsIn(block.text ?? block.resource?.text, 0),
  );
  const data = isBuiltInTool || repeats(structuredContent, texts) ? [] : [structuredContent];
  return [...texts, ...data];
}

interface Block {
  readonly type?: unknown;
  readonly text?: unknown;
  readonly resource?: { readonly text?: unknown };
}

function isBlock(value: unknown): value is Block {
  if (typeof value !== 'object' || value === null) return false;
  const keys = Object.keys(value);
  const isMedia =
    /^(?:image|audio|resource|resource_link)$/.test(String((value as Block).type)) || keys.includes('inlineData');
  return isMedia || keys.every((key) => /^(?:type|text|blob|uri|mimeType|annotations|_meta)$/.test(key));
}

/** Servers often send the same thing as text and as data. */
function repeats(data: unknown, texts: readonly unknown[]): boolean {
  if (typeof data !== 'object' || data === null) return true;
  const values = Object.values(data);
  return values.length === 1 && texts.includes(values[0]);
}

function textsIn(value: unknown, depth: number): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null) return [];
  if (depth > MAX_DEPTH) return [JSON.stringify(value)];
  return Object.entries(value).flatMap(([key, child]) => (NOT_READ.test(key) ? [] : textsIn(child, depth + 1)));
}
