import type { ParsedScript } from 'unbash';
import type { Effect, Part } from '../action.ts';
import type { CallContext } from '../context.ts';
import type { Scope } from './scope.ts';

export const MAX_COMMAND_BYTES = 1024 * 1024;
export const MAX_NESTING = 64;

/** Ends the reading of a command that cannot be followed to its end. */
export class Unreadable extends Error {
  readonly rule: 'shell.syntax' | 'shell.too-large';

  constructor(rule: Unreadable['rule'], detail: string) {
    super(detail);
    this.rule = rule;
  }
}

/** What a command inherits from its surroundings. */
export interface Frame {
  readonly scope: Scope;
  /** Undefined when nothing is piped or redirected in. */
  readonly stdin: string | undefined;
  /** Its output goes back to the agent, and not into a pipe, file or variable. */
  readonly isShown: boolean;
  /** Its output is redirected to a file. */
  readonly isSaved?: boolean;
}

/** One reading of a command. Nothing is run: each `run…` method notes effects, and returns what would be printed. */
export interface Shell {
  readonly context: CallContext;
  /** The agent can type into what this command starts, and no hook will see it. */
  readonly laterInputIsUnseen: boolean;
  readonly effects: Effect[];
  /** What this command has written so far, by path. */
  readonly written: Map<string, string>;
  /** For each path that this command has moved or linked something to, where that came from. */
  readonly origins: Map<string, string>;
  /** The paths whose existence this command has tested. */
  readonly tested: Set<string>;
  /** Whether any table lists this program, and whether one says that it can do harm. */
  familiarity(program: string): 'none' | 'listed' | 'risky';
  /** Counts work against a budget, so that loops and recursion cannot make the reading slow. */
  spend(steps: number): void;
  runTree(script: ParsedScript, frame: Frame): string;
  runSource(source: string, frame: Frame): string;
  runProgram(words: readonly string[], outer: Part, frame: Frame): string;
}
