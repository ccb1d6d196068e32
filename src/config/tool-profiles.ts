import type { Node } from 'jsonc-parser';
import { ACTION_TYPES, LEVELS } from '../core/actions/action-types.ts';
import { ROLES, type Role, type ToolProfile } from '../core/actions/tools/profile.ts';
import { describeNode, listOf, matchChoice, propertiesOf, type ReadContext } from './fields.ts';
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

function readProfile(node: Node, path: KeyPath, context: ReadContext): ToolProfile | undefined {
  const properties = propertiesOf(node, path, Object.keys(PROPERTIES), context);
  const oneOf = <Choice extends string>(
    value: Node | undefined,
    key: string,
    choices: readonly Choice[],
  ): Choice | undefined => {
    const choice = matchChoice(value?.value, choices);
    if (value && !choice)
      context.report(
        'error',
        value,
        [...path, key],
        `expected one of ${choices.join(', ')}, found ${describeNode(value)}`,
      );
    return choice;
  };
  const tool: unknown = properties.get('tool')?.value;
  const argumentsNode = properties.get('arguments');
  if (typeof tool !== 'string' || tool.trim() === '' || (argumentsNode && argumentsNode.type !== 'object')) {
    context.report('error', node, path, 'a profile needs a "tool" name, and "arguments" must be an object');
    return undefined;
  }
  const roles = (argumentsNode?.children ?? []).flatMap(({ children: [key, value] = [] }): [string, Role][] => {
    const role = oneOf(value, `arguments.${key?.value}`, ROLES);
    return role ? [[String(key?.value), role]] : [];
  });
  return {
    tool: tool.trim(),
    type: oneOf(properties.get('type'), 'type', ACTION_TYPES),
    level: oneOf(properties.get('level'), 'level', LEVELS),
    arguments: argumentsNode && Object.fromEntries(roles),
    moneyUnit: oneOf(properties.get('moneyUnit'), 'moneyUnit', UNITS),
  };
}
