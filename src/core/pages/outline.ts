import { joinPrice, plain } from './amounts.ts';
import { isField, type PageNode } from './nodes.ts';
import type { Line } from './totals.ts';
import { CHECKOUT_HEADING, MAY_MATTER, type Meaning, meaningOf, PAST_HEADING, PAYMENT_NOTICE } from './words.ts';

/** Something on a page that a call can name. */
export interface Control {
  /** Its own reference and those of the elements inside it, since a click on one of them lands on it. */
  readonly refs: string[];
  /** `text` may still take a click, because a snapshot does not always show what does. */
  readonly kind: 'button' | 'link' | 'item' | 'field' | 'choice' | 'text';
  label: string;
  meaning?: Meaning | undefined;
  readonly value: string | undefined;
  /** Its place among the page's lines. */
  readonly line: number;
  readonly followsEmailField: boolean;
}

/** A page as a reader would take it in. */
export interface Outline {
  readonly lines: Line[];
  readonly controls: Control[];
  hasCheckoutHeading: boolean;
  hasPaymentNotice: boolean;
}

const KINDS = new Map<string, Control['kind']>([
  ['button', 'button'],
  ['link', 'link'],
  ['menuitem', 'link'],
  ['item', 'item'],
  ...['radio', 'checkbox', 'switch', 'option', 'tab', 'menuitemradio'].map((role) => [role, 'choice'] as const),
]);
const MAX_LABEL_LENGTH = 200;
/** Longer text is a sentence, and not a heading or the label of something to click. */
const MAX_TITLE_LENGTH = 48;

export function outlineOf(nodes: readonly PageNode[]): Outline {
  const outline: Outline = { lines: [], controls: [], hasCheckoutHeading: false, hasPaymentNotice: false };
  const { lines, controls } = outline;
  const owners = new Map<PageNode | undefined, Control>();
  let isPast = false;
  for (const node of nodes) {
    const { role, ref } = node;
    const text = node.name && plain(node.name);
    const owner = owners.get(node.parent);
    const kind = isField(role) ? 'field' : (KINDS.get(role) ?? 'text');
    const isPartOfOwner = owner !== undefined && (kind === 'text' || kind === 'item');
    if (isPartOfOwner) {
      if (node.hasChildren) owners.set(node, owner);
      if (ref) owner.refs.push(ref);
      if (owner.label.length < MAX_LABEL_LENGTH && !owner.label.includes(text))
        owner.label = `${owner.label} ${text.slice(0, MAX_LABEL_LENGTH)}`.trim();
    } else if (kind !== 'text' || (ref && (text || !node.hasChildren))) {
      const label = text.slice(0, MAX_LABEL_LENGTH);
      const previous = controls.at(-1);
      const followsEmailField = previous?.kind === 'field' && /e-?mail|@|メール|邮箱/.test(previous.label);
      const control: Control = {
        refs: ref ? [ref] : [],
        kind,
        label,
        value: node.value,
        line: lines.length,
        followsEmailField,
      };
      controls.push(control);
      if (node.hasChildren && kind !== 'text' && (kind !== 'item' || node.takesClicks)) owners.set(node, control);
    }
    if (text === '' || role === 'deletion' || kind === 'field' || kind === 'choice') continue;
    const isTitle =
      role === 'heading' || (kind === 'item' && !node.takesClicks && !owner && text.length < MAX_TITLE_LENGTH);
    const isCheckout = (isTitle || role === 'rootwebarea') && CHECKOUT_HEADING().test(text);
    if (isTitle && PAST_HEADING().test(text)) isPast = true;
    else if (role === 'heading' && endsPastOrders(text, isCheckout, outline)) isPast = false;
    if (!isPast) {
      outline.hasCheckoutHeading ||= isCheckout;
      outline.hasPaymentNotice ||= PAYMENT_NOTICE().test(text);
    }
    const last = lines.at(-1);
    const joined = last && last.text.length < MAX_LABEL_LENGTH ? joinPrice(last.text, text) : undefined;
    if (last && joined) last.text = joined;
    else lines.push({ text, isPast });
  }
  // A list of products repeats its buttons.
  const meanings = new Map<string, Meaning | undefined>();
  for (const control of controls) {
    const { kind, label } = control;
    if (kind === 'field' || kind === 'choice' || (kind === 'text' && label.length > MAX_TITLE_LENGTH)) continue;
    if (kind !== 'button' && !MAY_MATTER().test(label)) continue;
    if (!meanings.has(label)) meanings.set(label, meaningOf(label));
    control.meaning = meanings.get(label);
  }
  return outline;
}

/** In a checkout, past orders are an aside that the next heading ends. In an order history, they are the whole page. */
function endsPastOrders(heading: string, isCheckout: boolean, { hasCheckoutHeading }: Outline): boolean {
  return hasCheckoutHeading || (isCheckout && !/^(?:payment|お?支払|支付方式|付款方式)/.test(heading));
}
