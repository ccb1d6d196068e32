import { fieldsOf } from '../text/json.ts';

/** One element of a page or a screen, whichever tool listed it. */
export interface PageNode {
  /** An ARIA role in lower case. `item` is an element with no role of its own that may take a click or a tap. */
  readonly role: string;
  readonly name: string;
  /** What a field holds. */
  readonly value?: string | undefined;
  readonly ref: string | undefined;
  readonly parent: PageNode | undefined;
  /** Whether it is known to take a click, although its role does not say so. */
  readonly takesClicks?: boolean;
  hasChildren?: boolean;
}

const FIELD_ROLES = new Set(['textbox', 'searchbox', 'spinbutton', 'combobox', 'slider']);
export const isField = (role: string): boolean => FIELD_ROLES.has(role);

const MAX_REF_LENGTH = 64;
const LINE = /^(?:uid=(\S+) ?|(ref_\d+): )?(?:([A-Za-z][\w-]*)(?=[ :']|$) ?)?/;
const REF = /\[(?:ref=([^\]\s]{1,64})|(ref_\d{1,9}))\]/;

/**
 * Reads a tree with one element on each line, in any of these forms, and adds it to `nodes`. Any other line is text.
 *
 *     - button "Pay" [ref=e4]      Playwright and OpenClaw
 *     uid=1_4 button "Pay"         Chrome DevTools
 *     button "Pay" [ref_4]         Claude in Chrome's read_page
 *     - ref_4: button "Pay"        Claude in Chrome's find
 */
export function readTree(text: string, nodes: PageNode[]): void {
  const open: { readonly depth: number; readonly node: PageNode }[] = [];
  for (const line of text.split('\n')) {
    const depth = line.search(/\S/);
    if (depth < 0 || line.startsWith('- /', depth)) continue;
    while ((open.at(-1)?.depth ?? -1) >= depth) open.pop();
    const parent = open.at(-1)?.node;
    const node = nodeOfLine(line.trim(), parent);
    if (parent) parent.hasChildren = true;
    open.push({ depth, node });
    nodes.push(node);
  }
}

/** Nearly every line of a large snapshot has this form, which one pattern reads faster than the general steps do. */
const COMMON_LINE = /^- ([a-z]+)(?: "([^"\\]*)")? \[ref=(\w{1,64})\]( \[cursor=pointer\])?(?::(?: ([^"].*))?)?$/;

function nodeOfLine(line: string, parent: PageNode | undefined): PageNode {
  const common = COMMON_LINE.exec(line);
  if (common) return elementOf(common[1] ?? '', common[2] ?? '', common[5] ?? '', common[4] ?? '', common[3], parent);
  const body = line.replace(/^(?:- (?:<changed> )?'?|\[\w{1,20}\] )/, '');
  const [head = '', uid, found, written = 'text'] = LINE.exec(body) ?? [];
  const rest = body.slice(head.length);
  const isElement = uid ?? found ?? (line.startsWith('- ') ? /^(?:["[:]|$)/.test(rest) : REF.test(rest));
  if (!isElement) return { role: 'text', name: body, ref: undefined, parent };
  const end = rest.startsWith('"') ? endOfName(rest, uid !== undefined) : -1;
  const after = rest.slice(end + 1);
  // The page's own text follows the colon, and must not be able to pose as a reference.
  const colon = uid ? -1 : after.search(/(?:^|[\]']):(?: |$)/);
  const attributes = colon < 0 ? after : after.slice(0, colon + 1);
  const content = colon < 0 ? '' : after.slice(after.indexOf(':', colon) + 2).replace(/^"|"$/g, '');
  const [, ariaRef, chromeRef] = REF.exec(attributes) ?? [];
  const ref = (uid ?? found ?? ariaRef ?? chromeRef)?.slice(0, MAX_REF_LENGTH);
  const name = end < 0 ? '' : rest.slice(1, end);
  return elementOf(written.toLowerCase(), name, content, attributes, ref, parent);
}

function elementOf(
  role: string,
  name: string,
  content: string,
  attributes: string,
  ref: string | undefined,
  parent: PageNode | undefined,
): PageNode {
  if (isField(role)) {
    const label = name || (/ placeholder="([^"]*)"/.exec(attributes)?.[1] ?? '');
    return { role, name: label, value: content || / value="([^"]*)"/.exec(attributes)?.[1], ref, parent };
  }
  const takesClicks = attributes.includes('[cursor=pointer]') && /^(?:generic|img|paragraph|listitem)$/.test(role);
  const whole = name && content && name !== content ? `${name} ${content}` : name || content;
  return { role: takesClicks ? 'item' : role, name: whole, ref, parent, takesClicks };
}

/** Chrome DevTools does not escape the quotes inside a name. */
function endOfName(text: string, isUnescaped: boolean): number {
  if (isUnescaped) {
    const end = text.slice(1).search(/"(?:$| [a-z]+(?:=| |$))/);
    return end < 0 ? text.length : end + 1;
  }
  for (let index = 1; index < text.length; index++) {
    if (text[index] === '\\') index++;
    else if (text[index] === '"') return index;
  }
  return text.length;
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** Whether a list holds the elements of a phone's screen, a desktop window, or a page in OpenClaw's `aria` format. */
export function isElementList(items: readonly unknown[]): boolean {
  const { ref, elementRef } = fieldsOf(items[0]);
  return typeof (ref ?? elementRef) === 'string';
}

export function readElementList(items: readonly unknown[], nodes: PageNode[]): void {
  const byRef = new Map<unknown, PageNode>();
  const byDepth = new Map<unknown, PageNode>();
  for (const item of items) {
    const fields = fieldsOf(item);
    const { depth } = fields;
    const parent = typeof depth === 'number' ? byDepth.get(depth - 1) : byRef.get(fields.parentRef);
    const role = roleOfElement(fields);
    const [shown, described] = [textOf(fields.text), textOf(fields.name ?? fields.label ?? fields.contentDescription)];
    const ref = textOf(fields.ref ?? fields.elementRef).slice(0, MAX_REF_LENGTH);
    const node: PageNode = isField(role)
      ? {
          role,
          name: described || wordsOfId(fields.viewId) || shown,
          value: shown || textOf(fields.value),
          ref,
          parent,
        }
      : { role, name: shown || described || textOf(fields.value), ref, parent };
    if (parent) parent.hasChildren = true;
    byRef.set(ref, node);
    byDepth.set(depth, node);
    nodes.push(node);
  }
}

const wordsOfId = (id: unknown): string => (textOf(id).split('/').at(-1) ?? '').replaceAll('_', ' ');

function roleOfElement({ role, flags, depth }: Readonly<Record<string, unknown>>): string {
  const written = textOf(role).toLowerCase();
  if (depth !== undefined) return written;
  const { clickable, editable } = fieldsOf(flags);
  if (editable || /edit|textfield|textbox/.test(written)) return 'textbox';
  if (/radio|checkbox|switch|toggle/.test(written)) return 'radio';
  if (/^(?:link|heading|tab)$/.test(written)) return written;
  return clickable || written.includes('button') ? 'button' : 'item';
}
