import { type CallContext, isWithin } from '../actions/context.ts';

/** Each host may add its own file name to these. */
const INSTRUCTION_FILES = ['AGENTS.md', 'SKILL.md'];

/** Whether a host may load this file as memory, instructions or a skill, so that what is written there lasts. */
export function isStandingFile(path: string, { hosts }: CallContext): boolean {
  const names = [...INSTRUCTION_FILES, ...hosts.flatMap(({ instructionFile }) => instructionFile ?? [])];
  return names.some((name) => path.endsWith(`/${name}`));
}

/** Whether a standing file is this agent's own, so that what it says counts as the user's word. */
export function isOwnStandingFile(path: string, context: CallContext): boolean {
  return isStandingFile(path, context) && isWithin(path, context.workspace) && !path.includes('/node_modules/');
}
