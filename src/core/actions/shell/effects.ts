import type { Effect } from '../action.ts';
import { type CallContext, resolveToolPath } from '../context.ts';
import { Interpreter } from './interpreter.ts';
import { Scope } from './scope.ts';
import { MAX_COMMAND_BYTES, Unreadable } from './shell.ts';

/** Enough for any command that is mostly what it appears to be, and little enough to keep the time linear. */
const BASE_STEPS = 20_000;
const STEPS_PER_CHARACTER = 3;

interface Start {
  readonly folder?: string | undefined;
  /** It is typed into a running program. That may be an answer to a prompt, so it need not parse. */
  readonly isTyped?: boolean;
  readonly laterInputIsUnseen?: boolean | undefined;
}

/** What a shell command would do. Whatever cannot be followed is an effect too, and asks. */
export function effectsOfCommand(
  command: string,
  context: CallContext,
  { folder = '.', isTyped = false, laterInputIsUnseen = false }: Start = {},
): Effect[] {
  const cwd = resolveToolPath(folder, context);
  const shell = new Interpreter(context, BASE_STEPS + STEPS_PER_CHARACTER * command.length, laterInputIsUnseen);
  try {
    if (command.length > MAX_COMMAND_BYTES || Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
      throw new Unreadable('shell.too-large', 'it is longer than the limit of 1 MiB');
    }
    // Shells disagree on a NUL: some drop it, and some end the command there.
    shell.runSource(command.replaceAll('\0', '').replace(isTyped ? /\r\n?/g : /\r\n/g, '\n'), {
      scope: new Scope(cwd),
      stdin: undefined,
      isShown: true,
    });
    shell.runUncalledFunctions();
    if (command.includes('\0')) throw new Unreadable('shell.syntax', 'it holds a NUL character');
  } catch (error) {
    const unreadable =
      error instanceof RangeError
        ? new Unreadable('shell.too-large', 'it is nested or expands too far to follow')
        : error;
    if (!(unreadable instanceof Unreadable)) throw error;
    if (isTyped && unreadable.rule === 'shell.syntax') return shell.effects;
    const part = { text: command.slice(0, 300) };
    shell.effects.push(
      { kind: 'run', part, nature: 'other' },
      { kind: 'hazard', part, rule: unreadable.rule, detail: unreadable.message },
    );
  }
  return shell.effects;
}
