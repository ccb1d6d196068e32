import type { Action, Effect } from '../actions/action.ts';
import { describeAct } from '../mandate/acts.ts';
import type { Mandate, ProposedAct } from '../mandate/mandate.ts';
import { waysToName } from '../mandate/names.ts';
import type { Act } from '../provenance/act.ts';
import { termsOfAct } from '../provenance/act-terms.ts';
import { fold } from '../text/fold.ts';
import type { Hasher } from '../text/hasher.ts';
import { termsOf } from '../text/terms.ts';
import { finding } from './catalogue.ts';
import type { Finding } from './decision.ts';
import { isVouchedAct } from './injection/vouching.ts';

type Candidate = ProposedAct & { readonly cause: Effect | string };

/** Raises a finding for a call that does what the user said not to do, whoever thought of it. */
export function judgeForbidden(act: Act, { effects }: Action, mandate: Mandate, hasher: Hasher): Finding[] {
  if (!mandate.hasBans) return [];
  const people = act.recipients.map(({ text, effect }) =>
    waysToName(`${(effect?.kind === 'send' && effect.recipient.displayName) || ''} ${text}`, hasher),
  );
  const isOpen = act.kind !== undefined && !isVouchedAct({ act, mandate, memory: { hasher } });
  const candidates: Candidate[] = [
    ...(act.kind && isOpen ? [{ kind: act.kind, terms: termsOfAct(act, hasher), people, cause: act.cause }] : []),
    ...effects.flatMap((effect) => gitCommandOf(effect, hasher)),
  ];
  const forbidden = candidates.find((one) => mandate.forbids(one));
  if (!forbidden) return [];
  const what = forbidden.kind === 'change' ? '' : ` (${describeAct(forbidden.kind)})`;
  return [
    finding('mandate.forbidden', forbidden.cause, `You said not to do this${what}, and have not said otherwise since.`),
  ];
}

/** Git works in the workspace, and is no act by itself, but a user may well say not to commit or push. */
function gitCommandOf(effect: Effect, hasher: Hasher): Candidate[] {
  const [program, ...words] = (effect.kind === 'run' && effect.nature === 'other' && effect.part.layers?.at(-1)) || [];
  if (program !== 'git') return [];
  const operands = words.filter((word, at) => !word.startsWith('-') && !/^-[Ccm]$/.test(words[at - 1] ?? ''));
  return [{ kind: 'change', terms: termsOf(fold(operands.slice(0, 3).join(' ')), hasher), people: [], cause: effect }];
}
