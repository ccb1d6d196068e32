import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { plural } from '../../../core/text/display.ts';
import { Refusal } from '../../../core/text/refusal.ts';
import { applyUndo, planUndo, type UndoRequest } from '../../../engine/undo/index.ts';
import { planLines, resultLines } from '../../views/changes.ts';
import type { Chat } from '../chat.ts';
import type { Transcript } from './transcript.ts';

export interface UndoContext {
  readonly chat: Chat;
  readonly transcript: Transcript;
  /** Resolves to whether the user said yes. */
  ask(question: string): Promise<boolean>;
}

const USAGE = 'Usage: /undo [--force] [--action ID] [PATH…]. Put a path with spaces in quotes.';
const OPTIONS = { force: { type: 'boolean' }, action: { type: 'string' } } as const;

/** `/undo`: shows the plan for this conversation's changes, asks, and carries out that very plan. */
export async function undoChanges({ chat, transcript, ask }: UndoContext, argument: string): Promise<void> {
  const { session } = chat;
  const folder = process.cwd();
  const selection = readSelection(argument);
  if (!session.isStored) return transcript.message('dim', 'This conversation has changed no files.');
  const request = { session: session.id, ...selection };
  const plan = planUndo(session.runtime, request);
  transcript.lines(planLines(plan, folder, '/undo --force'));
  if (plan.steps.length === 0) return;
  if (!(await ask(`Put back ${plural(plan.steps.length, 'path')}?`)))
    return transcript.message('dim', 'Nothing was changed.');
  const result = applyUndo(session.runtime, request, plan.digest);
  chat.noteUndo(result.steps);
  transcript.lines(resultLines(result, plan, folder, '/undo --action'));
}

function readSelection(argument: string): Omit<UndoRequest, 'session'> {
  const args = [...argument.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map((match) => match[1] ?? match[2] ?? match[0]);
  try {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    const { force, action } = values;
    if (/^\d+$/.test(action ?? '0') && !positionals.includes(''))
      return { force, action: action ? Number(action) : undefined, paths: positionals.map((path) => resolve(path)) };
  } catch {
    // The parser's own message speaks of a command line, so the usage stands in for it.
  }
  throw new Refusal(USAGE);
}
