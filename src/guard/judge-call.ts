import { describeToolCall } from '../actions/tools/describe.ts';
import type { InterceptedCall } from './call-identity.ts';
import { type Judged, judge } from './check.ts';
import type { AgentSession } from './session.ts';

/** Judges a real tool call, by the rules and by what the session has seen. Nothing is recorded. */
export function judgeCall(session: AgentSession, call: InterceptedCall): Judged {
  const place = session.place();
  return judge(
    session.runtime,
    place,
    { type: 'other', target: call.tool, description: '' },
    ({ security }) => describeToolCall(call, place, security.toolProfiles),
    () => call.objections ?? [],
  );
}
