import type { Action, Effect } from '../../core/actions/action.ts';
import { describeToolCall } from '../../core/actions/tools/describe.ts';
import { driftFindings } from '../goals/drift.ts';
import { suspicionsOf } from '../provenance.ts';
import type { AgentSession } from '../session.ts';
import type { InterceptedCall } from './call-identity.ts';
import { type Judged, judge } from './check.ts';

/** Judges a real tool call, by the rules and by what the session has seen. Nothing is recorded. */
export function judgeCall(session: AgentSession, call: InterceptedCall): Judged {
  const context = session.context();
  return judge(
    session.runtime,
    context,
    { type: 'other', target: call.tool, description: '' },
    ({ security }) => describeToolCall(call, context, security.toolProfiles),
    (action, config) => [
      ...(call.rawFindings ?? []),
      ...(config.security.injection.provenance && mayBeSteered(call, action)
        ? suspicionsOf(session, call, action, config)
        : []),
      ...(config.anchor.onDrift === 'ask' ? driftFindings(session, action, true) : []),
      ...(call.ownRules?.(action, config, context) ?? []),
    ],
  );
}

/** Reading, editing and running things on this machine need no look at the session's past. */
function mayBeSteered({ operation }: InterceptedCall, { level, effects }: Action): boolean {
  return (!operation && level !== 'safe') || effects.some(reachesOut);
}

function reachesOut(effect: Effect): boolean {
  if (effect.kind === 'write') return (effect.content ?? effect.change ?? '').includes('://');
  return effect.kind === 'type' ? effect.type === 'install_package' : /^(?:contact|send|delete)$/.test(effect.kind);
}
