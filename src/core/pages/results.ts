import { isObject } from '../text/json.ts';
import { isElementList, type PageNode, readElementList, readTree } from './nodes.ts';

/** What the result of a browser's or a phone's tool says about the page. */
export interface PageResult {
  readonly nodes: PageNode[];
  url?: string | undefined;
  /** The tool's id for the tab. */
  tab?: string | undefined;
  /** Where the server saved the snapshot, if it did not return it. */
  file?: string | undefined;
  /** Whether the snapshot leaves out what has not changed since the last one. */
  isIncremental?: boolean;
  hasFailed?: boolean;
}

const MAX_DEPTH = 12;
/** What a tool says about the page comes before the snapshot, within this many characters. */
const HEAD_LENGTH = 65_536;
const WRAPPER_START = /^<<<EXTERNAL_UNTRUSTED_CONTENT[^\n]{0,80}\n(?:Source: [^\n]{0,80}\n---\n)?/m;
/** How each tool names the current page. All are anchored, so that text on the page cannot stand in for them. */
const URL_LINES = [
  /^- Page URL: (\S+)/m,
  /^uid=\S+ RootWebArea .{0,500}?url="([^"]+)"/m,
  /^- \d+: \(current\) .{0,500}\((\S{1,2000})\)$/m,
  /^\d+: (?:.{0,500} \()?(\w+:[^\s)]{1,2000})\)? \[selected\]/m,
  /^(?:URL: |(?:Page n|N)avigated to )(https?:\S+?)\.?$/m,
];
const SAVED_FILE = /^- \[Snapshot\]\((.{1,1000})\)$|^Saved snapshot to (.{1,1000})\.$/m;

/** Finds the snapshot in a result, however the host or the tool has wrapped it. */
export function readResult(output: unknown): PageResult {
  const result: PageResult = { nodes: [] };
  visit(output, result, 0);
  return result;
}

function visit(value: unknown, result: PageResult, depth: number): void {
  if (depth > MAX_DEPTH) return;
  if (typeof value === 'string') readText(value, result, depth);
  else if (Array.isArray(value)) {
    if (isElementList(value)) readElementList(value, result.nodes);
    else for (const item of value) visit(item, result, depth + 1);
  } else if (isObject(value)) {
    if (value.isError === true || value.ok === false || value.status === 'error') result.hasFailed = true;
    if (typeof value.url === 'string') result.url ??= value.url;
    if (typeof value.targetId === 'string') result.tab ??= value.targetId;
    for (const [key, inner] of Object.entries(value)) {
      // OpenClaw repeats in `details` what the content has already given, and a list of tabs is not about this page.
      if (key === 'tabs' || (key === 'nodes' && result.nodes.some(({ ref }) => ref))) continue;
      if (typeof inner === 'object' || /^(?:text|snapshot|content|result|output|stdout|llmContent|error)$/.test(key))
        visit(inner, result, depth + 1);
    }
  }
}

function readText(wrapped: string, result: PageResult, depth: number): void {
  const text = unwrap(wrapped);
  const json = /^\s*[[{]/.test(text) ? parse(text) : undefined;
  if (json !== undefined) {
    visit(json, result, depth + 1);
    return;
  }
  if (/^(?:#+ )?Error\b/.test(text)) result.hasFailed = true;
  const head = text.slice(0, HEAD_LENGTH);
  for (const pattern of URL_LINES) result.url ??= pattern.exec(head)?.[1];
  result.url ??= urlOfChromeTab(text);
  const [, linked, saved] = SAVED_FILE.exec(head) ?? [];
  result.file ??= linked ?? saved;
  if (text.includes('[unchanged]') || text.includes('- <changed> ')) result.isIncremental = true;
  readTree(text, result.nodes);
}

/** Takes off OpenClaw's security notice, and Gemini's tags. */
function unwrap(text: string): string {
  const start = WRAPPER_START.exec(text.slice(0, HEAD_LENGTH));
  if (!start) return text.startsWith('<untrusted_context>\n') ? text.replace(/^.*\n|\n.*$/g, '') : text;
  const end = text.lastIndexOf('<<<END_EXTERNAL_UNTRUSTED_CONTENT');
  return text.slice(start.index + start[0].length, end < 0 ? undefined : end);
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Claude in Chrome ends a result with a list of its tabs, and says which one it acted on. */
function urlOfChromeTab(text: string): string | undefined {
  const start = text.lastIndexOf('- Executed on tabId: ');
  if (start < 0) return undefined;
  const [first = '', ...tabs] = text.slice(start, start + 20_000).split('\n');
  const line = tabs.find((tab) => tab.includes(`tabId ${first.split(' ').at(-1)}: `));
  return line?.slice(line.lastIndexOf('" (') + 3, -1);
}
