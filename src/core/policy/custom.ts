import { type Action, type ActionFields, typesOf } from '../actions/action.ts';
import { fold, normalise } from '../text/fold.ts';
import { CUSTOM_RULE_NEXT_STEP } from './catalogue.ts';
import type { Finding } from './decision.ts';
import type { CustomRule } from './settings.ts';

export function judgeCustomRules(action: Action, rules: readonly CustomRule[]): Finding[] {
  return rules.flatMap((rule, index) => {
    // A rule about installing also holds for the `npm install` inside a command.
    const types = rule.if.field === 'action_type' ? [action.type, ...typesOf(action).keys()] : [action.type];
    if (
      rule.then === 'pass' ||
      !types.some((type) => matches(rule, type === action.type ? action : { ...action, type }))
    )
      return [];
    const verdict = rule.then === 'warn' ? 'ask' : 'block';
    const { field, operator, value } = rule.if;
    return {
      rule: `custom.${index + 1}`,
      verdict,
      reason: rule.reason || `Your rule matches: ${field} ${operator} ${JSON.stringify(value)}.`,
      part: String(fieldOf(action, field)),
      next: CUSTOM_RULE_NEXT_STEP[verdict],
    };
  });
}

export function hasCustomPass(action: ActionFields, rules: readonly CustomRule[]): boolean {
  return rules.some((rule) => rule.then === 'pass' && matches(rule, action));
}

function fieldOf(action: ActionFields, field: CustomRule['if']['field']): string | number | undefined {
  return field === 'action_type' ? action.type : action[field];
}

function matches({ if: { field, operator, value } }: CustomRule, action: ActionFields): boolean {
  const actual = fieldOf(action, field);
  if (actual === undefined) return false;
  switch (operator) {
    case 'contains':
      return fold(String(actual)).includes(fold(String(value)));
    case 'equals':
      return typeof actual === 'number'
        ? actual === value
        : normalise(actual).trim() === normalise(String(value)).trim();
    case 'greater_than':
      return asNumber(actual) > Number(value);
    case 'less_than':
      return asNumber(actual) < Number(value);
  }
}

function asNumber(actual: string | number): number {
  return actual === '' ? Number.NaN : Number(actual);
}
