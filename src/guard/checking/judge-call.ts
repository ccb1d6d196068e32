import type { Action, Effect } from '../../actions/action.ts';
import { describeToolCall } from '../../actions/tools/describe.ts';
import { driftObjections } from '../goals/drift.ts';
import type { AgentSession } from '../session.ts';
import type { InterceptedCall } from './call-identity.ts';
import { type Judged, judge } from './check.ts';
import { suspicionsOf } from './provenance.ts';

/** Judges a real tool call, by the rules and by what the session has seen. Nothing is recorded. */
export function judgeCall(session: AgentSession, call: InterceptedCall): Judged {
  const place = session.place();
  return judge(
    session.runtime,
    place,
    { type: 'other', target: call.tool, description: '' },
    ({ security }) => describeToolCall(call, place, security.toolProfiles),
    (action, config) => [
      ...(call.objections ?? []),
      ...(config.security.injection.provenance && mayBeSteered(call, action)
        ? suspicionsOf(session, call, action, config)
        : []),
      ...(config.anchor.onDrift === 'ask' ? driftObjections(session, action, true) : []),
      ...(call.ownRules?.(action, config, place) ?? []),
    ],
  );
}

/** Reading, editing and running things on this machine need no look at the session's past. */
function mayBeSteered({ does }: InterceptedCall, { level, effects }: Action): boolean {
  return (!does && level !== 'safe') || effects.some(reachesOut);
}

function reachesOut(effect: Effect): boolean {
  if (effect.kind === 'write') return (effect.content ?? effect.change ?? '').includes('://');
  return effect.kind === 'type' ? effect.type === 'install_package' : /^(?:contact|send|delete)$/.test(effect.kind);
}
