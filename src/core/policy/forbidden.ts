import type { Action } from '../actions/action.ts';
import { describeAct } from '../mandate/acts.ts';
import type { Mandate } from '../mandate/mandate.ts';
import { waysToName } from '../mandate/names.ts';
import type { Act } from '../provenance/act.ts';
import { fold } from '../text/fold.ts';
import type { Hasher } from '../text/hasher.ts';
import { termsOf } from '../text/terms.ts';
import { finding } from './catalogue.ts';
import type { Finding } from './decision.ts';
import { targetsOfYes, termsOfAct } from './injection/judge.ts';

/** Raises a finding for a call that does what the user said not to do, whoever thought of it. */
export function judgeForbidden(act: Act, { effects }: Action, mandate: Mandate, hasher: Hasher): Finding[] {
  // Git works in the workspace, and is no act by itself, but a user may well say not to commit or push.
  const git = effects.flatMap((effect) => {
    const [program, ...words] =
      (effect.kind === 'run' && effect.nature === 'other' && effect.part.layers?.at(-1)) || [];
    const operands = words.filter((word, at) => !word.startsWith('-') && !/^-[Ccm]$/.test(words[at - 1] ?? ''));
    return program === 'git'
      ? {
          kind: 'change' as const,
          terms: termsOf(fold(operands.slice(0, 3).join(' ')), hasher),
          people: [],
          cause: effect,
        }
      : [];
  });
  const people = act.recipients.map(({ text, effect }) =>
    waysToName(`${(effect?.kind === 'send' && effect.recipient.displayName) || ''} ${text}`, hasher),
  );
  const deeds = [
    ...(act.kind ? [{ kind: act.kind, terms: termsOfAct(act, hasher), people, cause: act.cause }] : []),
    ...git,
  ];
  const deed = deeds.find((one) => mandate.forbids(one));
  if (
    !deed ||
    targetsOfYes(act, hasher)
      .slice(0, Math.max(1, people.length))
      .every((target) => mandate.isVouchedFor(target))
  )
    return [];
  return [
    finding(
      'mandate.forbidden',
      deed.cause,
      `You said not to do this (${describeAct(deed.kind)}), and have not said otherwise since.`,
    ),
  ];
}
