import * as v from 'valibot';
import { ACTION_TYPES } from '../core/actions/action-types.ts';
import { CALL_STATUSES } from '../core/actions/tools/tool-call.ts';
import { DEFAULT_CURRENCY } from '../core/text/currencies.ts';
import { clip } from '../core/text/display.ts';
import { currencyName } from '../core/text/money.ts';
import { Refusal } from '../core/text/refusal.ts';
import type { AnchorInput, LogInput, ReviewInput, VerifyInput } from './contract.ts';

const text = (about: string) => v.pipe(v.string(), v.description(about));
const amount = (about: string) => v.optional(v.pipe(v.number(), v.description(about)));

export const verifyInput = (currency: string) =>
  v.object({
    action_type: v.pipe(v.picklist(ACTION_TYPES), v.description('The kind of action.')),
    target: text('What it acts on, exactly: every recipient, the full URL, the file path, or the whole shell command.'),
    description: text('What you are about to do, and why.'),
    amount: amount(`The total cost in ${currencyName(currency)}. Give it for every purchase, 0 if free.`),
    current_key: v.optional(text('The key from your last verification, to show continuity. It is not used up.')),
  }) satisfies v.GenericSchema<VerifyInput>;

export const logInput = (currency: string) =>
  v.object({
    action_type: text('The type that you verified, or a short name such as read_email.'),
    target: text('What it acted on.'),
    description: text('What you did.'),
    result: v.pipe(v.picklist(CALL_STATUSES), v.description('How it went. A failure frees the money reserved for it.')),
    tier: v.pipe(
      v.union([v.picklist(['1', '2', '3']), v.picklist([1, 2, 3])]),
      v.description('1: money, messages, deletion, account changes. 2: writes, installs, browsing. 3: reads.'),
    ),
    amount: amount(`What it really cost, in ${currencyName(currency)}.`),
    verification_key: v.optional(text('The key that carapace_verify gave for this action.')),
  }) satisfies v.GenericSchema<LogInput>;

// The currency changes only what the schemas say to an agent, and not what they accept.
export const VERIFY_INPUT = verifyInput(DEFAULT_CURRENCY);
export const LOG_INPUT = logInput(DEFAULT_CURRENCY);

export const ANCHOR_INPUT = v.object({
  context_summary: v.optional(
    text('What you have been doing lately, in a sentence or two. Give it to have drift assessed.'),
  ),
}) satisfies v.GenericSchema<AnchorInput>;

export const STATUS_INPUT = v.object({});

export const REVIEW_INPUT = v.object({
  session_id: v.optional(text('The session to grade. Default: this one.')),
  save: v.optional(v.pipe(v.boolean(), v.description('Keep the review and its lessons. Default: true.'))),
}) satisfies v.GenericSchema<ReviewInput>;

export const BASH_INPUT = v.object({
  command: text('The shell command.'),
  stdin: v.optional(text('Text for its standard input.')),
  timeout_seconds: v.optional(
    v.pipe(v.number(), v.minValue(0.1), v.description("It cannot be longer than the user's limit.")),
  ),
});

/** Checks arguments from outside. Unknown ones are ignored, and null counts as absent, since models send both. */
export function readInput<Schema extends v.GenericSchema>(schema: Schema, input: unknown): v.InferOutput<Schema> {
  const given =
    typeof input === 'object' && input !== null ? Object.entries(input).filter(([, value]) => value !== null) : [];
  const result = v.safeParse(schema, Object.fromEntries(given));
  if (result.success) return result.output;
  const faults = result.issues.map((issue) =>
    issue.input === undefined
      ? `${v.getDotPath(issue)} is required`
      : `${v.getDotPath(issue)} must be ${issue.expected}, not ${clip(issue.received, 60)}`,
  );
  throw new Refusal(`Invalid arguments: ${faults.join('; ')}.`);
}
