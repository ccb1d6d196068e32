import { toJsonSchema } from '@valibot/to-json-schema';
import type { GenericSchema } from 'valibot';
import type { InterceptedCall, ToolOutput } from '../../../engine/lifecycle/index.ts';
import type { ToolSpec } from '../agent/model.ts';

export type Args = Readonly<Record<string, unknown>>;

export interface Running {
  readonly signal: AbortSignal;
  onOutput(text: string): void;
}

export interface Outcome extends ToolOutput {
  /** Carapace's own words on it, which are no part of the output. */
  readonly notes?: readonly string[];
  /** What the person is shown in place of the output. */
  readonly shown?: string;
}

/** A call that has been understood, and has had no effect yet. */
export interface Prepared {
  /** What the guard is to judge. */
  readonly call: InterceptedCall;
  readonly onApproved?: () => void;
  /** Called by the gate alone. */
  run(running: Running): Promise<Outcome>;
}

export interface Tool extends ToolSpec {
  /** Throws, with a message for the model, if the call makes no sense. */
  prepare(args: Args): Prepared | Promise<Prepared>;
}

export function schemaOf(input: GenericSchema): object {
  const { $schema: _dialect, ...schema } = toJsonSchema(input);
  return schema;
}

/** Gives up waiting when the signal aborts. The work itself goes on. */
export function unlessAborted<Result>(work: Promise<Result> | Result, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(signal.reason);
    if (signal.aborted) giveUp();
    signal.addEventListener('abort', giveUp);
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', giveUp));
  });
}
