import type { Action } from '../actions/action.ts';
import { HAZARDS } from '../actions/commands/index.ts';
import { finding, type PolicyRuleId, quoted } from './catalogue.ts';
import type { Finding } from './decision.ts';

/** Raises a finding for each hazard that the command tables recognised, and for each secret that leaves the machine. */
export function judgeHazards(action: Action): Finding[] {
  return action.effects.flatMap((effect) => {
    if (effect.kind === 'secret')
      return finding('secrets.outgoing', effect, `${quoted(effect.part)} sends out a credential (${effect.name}).`);
    if (effect.kind !== 'hazard') return [];
    const detail = effect.detail ? `: ${effect.detail}` : '';
    return finding(
      effect.rule as PolicyRuleId,
      effect,
      `${quoted(effect.part)} ${HAZARDS.get(effect.rule)?.does}${detail}.`,
    );
  });
}
