import type { Node } from 'jsonc-parser';
import { ACTION_TYPES, isActionType } from '../core/actions/action-types.ts';
import { type CustomRule, RULE_FIELDS, RULE_OPERATORS } from '../core/policy/settings.ts';
import { listOf, pick, propertiesOf, type Reading, shown, suggest, toNumber } from './fields.ts';
import { formatKey, type KeyPath } from './problem.ts';

const CONDITION_KEYS = ['field', 'operator', 'value'];

const SCHEMA = {
  type: 'object',
  required: ['if', 'then'],
  properties: {
    if: {
      type: 'object',
      required: CONDITION_KEYS,
      properties: {
        field: { enum: RULE_FIELDS },
        operator: { enum: RULE_OPERATORS },
        value: { type: ['string', 'number'] },
      },
    },
    then: { enum: ['block', 'warn', 'ask', 'pass'] },
    reason: { type: 'string' },
  },
};

export const customRules = listOf(
  SCHEMA,
  'Conditions on `action_type`, `target`, `amount` or `description`.',
  readRule,
);

function readRule(node: Node, path: KeyPath, reading: Reading): CustomRule | undefined {
  const parts = propertiesOf(node, path, ['if', 'then', 'reason', ...CONDITION_KEYS], reading);
  const nested = parts.get('if');
  const condition = nested ? propertiesOf(nested, [...path, 'if'], CONDITION_KEYS, reading) : parts;
  const field = pick(condition.get('field')?.value, RULE_FIELDS);
  const operator = pick(condition.get('operator')?.value, RULE_OPERATORS);
  const written: unknown = condition.get('value')?.value;
  const then = pick(parts.get('then')?.value, ['block', 'warn', 'ask', 'pass']);
  const isNumeric =
    operator === 'greater_than' || operator === 'less_than' || (operator === 'equals' && field === 'amount');
  const value = isNumeric
    ? toNumber(written)
    : typeof written === 'string' || typeof written === 'number'
      ? written
      : undefined;

  if (nested && field && operator && then && value !== undefined) {
    if (value === '' && operator === 'contains')
      reading.report('warning', node, path, 'an empty value matches every action');
    const type =
      field === 'action_type' && operator === 'equals' ? (pick(value, ACTION_TYPES) ?? String(value)) : undefined;
    if (type !== undefined && !isActionType(type))
      reading.report(
        'warning',
        node,
        path,
        `"${type}" is not an action type; the nearest is "${suggest(type, ACTION_TYPES)}"`,
      );
    if (isNumeric && field !== 'amount')
      reading.report('warning', node, path, `${operator} compares numbers, so it matches only when ${field} is one`);
    return {
      if: { field, operator, value: type ?? value },
      then: then === 'ask' ? 'warn' : then,
      reason: String(parts.get('reason')?.value ?? ''),
    };
  }

  const fault = (key: string, found: Node | undefined, expected: string): string =>
    `"${key}" must be ${expected}${found ? `, not ${shown(found)}` : ''}`;
  const message = [
    !nested && 'a rule has the form {"if": {"field", "operator", "value"}, "then"}',
    !field && fault('field', condition.get('field'), `one of ${RULE_FIELDS.join(', ')}`),
    !operator && fault('operator', condition.get('operator'), `one of ${RULE_OPERATORS.join(', ')}`),
    !then && fault('then', parts.get('then'), 'block, warn or pass'),
    fault('value', condition.get('value'), isNumeric ? 'a number' : 'text or a number'),
  ].find(Boolean) as string;
  // carapace-dashboard saved a comparison with no number as null. Such a file must still open.
  const isLegacyNull = nested && field && then && isNumeric && written === null;
  reading.report(isLegacyNull ? 'warning' : 'error', node, path, message);
  if (then === 'pass' || (isLegacyNull && field !== 'amount')) return undefined;
  return standIn(field, written, `Your rule ${formatKey(path)} may apply, but cannot be read: ${message}.`);
}

/** A rule that cannot be read is never dropped. What stands in for it asks wherever the rule might have applied. */
function standIn(field: CustomRule['if']['field'] | undefined, value: unknown, reason: string): CustomRule {
  if (field === 'amount') return { if: { field, operator: 'greater_than', value: 0 }, then: 'warn', reason };
  const sought = field && typeof value === 'string' ? value : '';
  return { if: { field: field ?? 'target', operator: 'contains', value: sought }, then: 'warn', reason };
}
