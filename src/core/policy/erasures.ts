import type { Action } from '../actions/action.ts';
import { finding, quoted } from './catalogue.ts';
import type { Finding } from './decision.ts';

const BULK_COUNT = 50;

/** Judges what an action deletes from services. Its parts count together, so that a long script is one deletion. */
export function judgeErasures({ effects }: Action): Finding[] {
  const erasures = effects.filter((effect) => effect.kind === 'erase');
  const total = erasures.reduce((sum, { count = 0 }) => sum + count, 0);
  return erasures.flatMap((effect) => {
    const findings: Finding[] = [];
    if (effect.isMailForGood)
      findings.push(finding('mail.delete-forever', effect, `${quoted(effect.part)} deletes mail for good.`));
    if (effect.count === undefined) {
      const reason = `${quoted(effect.part)} deletes whatever it finds, which may be any number of items.`;
      findings.push(finding('remote.bulk-delete', effect, reason));
    } else if (total >= BULK_COUNT) {
      findings.push(finding('remote.bulk-delete', effect, `This deletes ${total} items at once.`));
    }
    return findings;
  });
}
