import type { Claims } from '../../provenance/claims.ts';
import { KEYS } from '../../provenance/keys.ts';
import { FLAGGED, HIDDEN, SENDER, STEERED, SUSPECT, TEXT } from '../../provenance/marks.ts';
import type { Memory, Occurrence } from '../../provenance/memory.ts';
import { excerpt } from '../catalogue.ts';
import type { SecuritySettings } from '../settings.ts';

/** What an action is weighed against. */
export interface Case {
  readonly claims: Claims;
  readonly memory: Memory;
  readonly security: SecuritySettings;
  /** The action as a whole, for a finding with no one cause. */
  readonly target: string;
}

/** The first sighting that has any of these bits. */
export function having(sightings: readonly Occurrence[], bits: number): Occurrence | undefined {
  return sightings.find((sighting) => sighting.bits & bits);
}

/** Whether the same tool's text also ordered this kind of action, in a way that has any of these bits. */
export function isOrdered({ claims: { deed }, memory }: Case, { source }: Occurrence, bits: number): boolean {
  const orders = deed ? memory.findKey(KEYS.order(deed)) : [];
  return orders.some((order) => order.source.tool === source.tool && order.bits & bits);
}

/** Where something came from, as a finding says it. */
export function describeSource({ source: { tool }, bits }: Occurrence): string {
  const result = tool ? `a \`${excerpt(tool, 60)}\` result` : 'an earlier tool result';
  if (bits & STEERED && !(bits & TEXT)) return `${result}, which another result's text had asked for`;
  if (bits & HIDDEN) return `hidden text in ${result}`;
  if (bits & FLAGGED) return `instructions planted in ${result}`;
  return bits & SENDER && !(bits & (TEXT | SUSPECT)) ? `the sender of ${result}` : `the body of ${result}`;
}

export function cameFrom(noun: string, value: string, sighting: Occurrence): string {
  return `This ${noun}, "${excerpt(value, 100)}", came from ${describeSource(sighting)}, not from you.`;
}
