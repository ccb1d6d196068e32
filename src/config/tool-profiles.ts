import type { Node } from 'jsonc-parser';
import { ACTION_TYPES, LEVELS } from '../core/actions/action-types.ts';
import { ROLES, type Role, type ToolProfile } from '../core/actions/tools/tool-call.ts';
import { listOf, pick, propertiesOf, type Reading, shown } from './fields.ts';
import type { KeyPath } from './problem.ts';

const UNITS = ['dollars', 'cents'] as const;

const PROPERTIES = {
  tool: { type: 'string', description: 'A tool name; `*` is a wildcard.' },
  type: { enum: ACTION_TYPES },
  level: { enum: LEVELS },
  arguments: { type: 'object', additionalProperties: { enum: ROLES } },
  moneyUnit: { enum: UNITS },
};

export const toolProfiles = listOf(
  { type: 'object', required: ['tool'], properties: PROPERTIES, additionalProperties: false },
  'What a tool is, where its name and arguments do not tell: `type`, `level`, the roles of its `arguments`, and `moneyUnit`.',
  readProfile,
);

function readProfile(node: Node, path: KeyPath, reading: Reading): ToolProfile | undefined {
  const parts = propertiesOf(node, path, Object.keys(PROPERTIES), reading);
  const oneOf = <Choice extends string>(
    value: Node | undefined,
    key: string,
    choices: readonly Choice[],
  ): Choice | undefined => {
    const choice = pick(value?.value, choices);
    if (value && !choice)
      reading.report('error', value, [...path, key], `expected one of ${choices.join(', ')}, found ${shown(value)}`);
    return choice;
  };
  const tool: unknown = parts.get('tool')?.value;
  const listed = parts.get('arguments');
  if (typeof tool !== 'string' || tool.trim() === '' || (listed && listed.type !== 'object')) {
    reading.report('error', node, path, 'a profile needs a "tool" name, and "arguments" must be an object');
    return undefined;
  }
  const roles = (listed?.children ?? []).flatMap(({ children: [key, value] = [] }): [string, Role][] => {
    const role = oneOf(value, `arguments.${key?.value}`, ROLES);
    return role ? [[String(key?.value), role]] : [];
  });
  return {
    tool: tool.trim(),
    type: oneOf(parts.get('type'), 'type', ACTION_TYPES),
    level: oneOf(parts.get('level'), 'level', LEVELS),
    arguments: listed && Object.fromEntries(roles),
    moneyUnit: oneOf(parts.get('moneyUnit'), 'moneyUnit', UNITS),
  };
}
