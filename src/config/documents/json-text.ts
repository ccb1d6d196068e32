import { type AnyNode, evaluate, parse } from '@humanwhocodes/momoa';
import type { Node } from 'jsonc-parser';
import { applyChange, type PropertyFinder } from './json-editor.ts';

export type JsonMode = 'jsonc' | 'json5';

/** When a key is written twice, hosts read the last one. */
const findProperty: PropertyFinder = (object, key) =>
  object.children?.findLast((property) => property.children?.[0]?.value === key);

export function parseJson(text: string, mode: JsonMode): unknown {
  return evaluate(parse(text, { mode, allowTrailingCommas: true }));
}

/** Edits a host's settings so that they hold `value`, and leaves every other byte as it is. */
export function editJson(text: string, mode: JsonMode, value: unknown): string {
  const { body } = parse(text, { mode, allowTrailingCommas: true });
  return applyChange({ text, root: toEditorNode(body), findProperty }, evaluate(body), value);
}

function toEditorNode(node: AnyNode): Node {
  const span = { offset: node.loc.start.offset, length: node.loc.end.offset - node.loc.start.offset };
  if (node.type === 'Object') return { ...span, type: 'object', children: node.members.map(toEditorNode) };
  if (node.type === 'Member') return { ...span, type: 'property', children: [node.name, node.value].map(toEditorNode) };
  if (node.type === 'Array')
    return { ...span, type: 'array', children: node.elements.map(({ value }) => toEditorNode(value)) };
  // The editor replaces any other value whole, so only keys need their content.
  return { ...span, type: 'string', value: node.type === 'Identifier' ? node.name : evaluate(node) };
}
