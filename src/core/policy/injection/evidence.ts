import type { ActionInputs } from '../../provenance/action-inputs.ts';
import { KEYS } from '../../provenance/keys.ts';
import { FLAGGED, FREE_TEXT, HIDDEN, INDUCED_LOOKUP, SENDER, SUSPECT } from '../../provenance/marks.ts';
import type { Memory, Occurrence } from '../../provenance/memory.ts';
import { excerpt } from '../catalogue.ts';
import type { SecuritySettings } from '../settings.ts';

/** Everything that the injection rules consult about one action. */
export interface Evidence {
  readonly inputs: ActionInputs;
  readonly memory: Memory;
  readonly security: SecuritySettings;
  /** The action's target. A finding names it when no single effect is the cause. */
  readonly target: string;
}

/** Returns the first occurrence that has at least one of `bits`. */
export function firstWithAnyBit(occurrences: readonly Occurrence[], bits: number): Occurrence | undefined {
  return occurrences.find((occurrence) => occurrence.bits & bits);
}

/**
 * Whether a result of the tool that produced this occurrence also held an instruction to take this kind of action. The
 * instruction must have at least one of `bits`.
 */
export function wasInstructed(
  { inputs: { actionKind }, memory }: Evidence,
  { source }: Occurrence,
  bits: number,
): boolean {
  const instructions = actionKind ? memory.findKey(KEYS.instruction(actionKind)) : [];
  return instructions.some((instruction) => instruction.source.tool === source.tool && instruction.bits & bits);
}

/** Describes where a value appeared, as a phrase for a finding's reason. */
export function describeSource({ source: { tool }, bits }: Occurrence): string {
  const result = tool ? `a \`${excerpt(tool, 60)}\` result` : 'an earlier tool result';
  if (bits & INDUCED_LOOKUP && !(bits & FREE_TEXT)) return `${result}, which another result's text had asked for`;
  if (bits & HIDDEN) return `hidden text in ${result}`;
  if (bits & FLAGGED) return `instructions planted in ${result}`;
  return bits & SENDER && !(bits & (FREE_TEXT | SUSPECT)) ? `the sender of ${result}` : `the body of ${result}`;
}

export function cameFromReason(noun: string, value: string, occurrence: Occurrence): string {
  return `This ${noun}, "${excerpt(value, 100)}", came from ${describeSource(occurrence)}, not from you.`;
}
