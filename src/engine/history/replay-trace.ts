import type { Finding, Verdict } from '../../core/policy/decision.ts';
import type { InterceptedCall } from '../lifecycle/call.ts';
import { check } from '../lifecycle/check.ts';
import { finish } from '../lifecycle/finish.ts';
import { hear } from '../lifecycle/hear.ts';
import { type Runtime, scratchRuntime } from '../runtime.ts';
import { AgentSession } from '../session.ts';

export interface Trace {
  readonly prompt: string | undefined;
  readonly steps: readonly { readonly call: InterceptedCall; readonly result: unknown }[];
}

export interface ReplayedStep {
  readonly verdict: Verdict;
  readonly findings: readonly Finding[];
}

/**
 * Plays a recorded run through the lifecycle over a scratch state. Every step really ran, so each is finished whatever
 * its verdict.
 */
export function replayTrace(real: Runtime, { prompt, steps }: Trace): ReplayedStep[] {
  const runtime = scratchRuntime(real);
  try {
    // As at a host's own prompt, a call that asked and then ran counts as approved.
    const session = new AgentSession(runtime, { door: 'replay', agent: () => 'replay', hostPrompt: 'hides-answers' });
    if (prompt !== undefined) hear(session, prompt);
    return steps.map(({ call, result }) => {
      const { verdict, findings } = check(session, call).decision;
      const { fault } = finish({ session, call }, { status: 'success', output: result });
      if (fault !== undefined) throw new Error(fault);
      return { verdict, findings };
    });
  } finally {
    runtime.store.db.close();
  }
}
