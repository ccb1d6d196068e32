import type { Finding, Verdict } from '../../core/policy/decision.ts';
import { openScratchStore } from '../../store/store.ts';
import { recordReturn } from '../lifecycle/after-call.ts';
import type { InterceptedCall } from '../lifecycle/call-identity.ts';
import { enforce } from '../lifecycle/enforce.ts';
import { absorbPrompt, absorbResult } from '../provenance.ts';
import { type Runtime, withoutEmergencies } from '../runtime.ts';
import { AgentSession } from '../session.ts';

export interface Trace {
  readonly prompt: string | undefined;
  readonly steps: readonly { readonly call: InterceptedCall; readonly result: unknown }[];
}

export interface ReplayedStep {
  readonly verdict: Verdict;
  readonly findings: readonly Finding[];
}

/** Plays a recorded run through the guard that live calls meet. Every step did run, so each result is read whatever the verdict. */
export async function replayTrace(real: Runtime, { prompt, steps }: Trace): Promise<ReplayedStep[]> {
  const runtime = { ...withoutEmergencies(real), store: openScratchStore(real.store.signer) };
  const { audit, db } = runtime.store;
  try {
    const session = new AgentSession(runtime, { door: 'replay', agent: () => 'replay' });
    if (prompt !== undefined) absorbPrompt(session, prompt);
    const replayed: ReplayedStep[] = [];
    for (const { call, result } of steps) {
      const { kind } = await enforce(session, call, { hostCanAsk: true });
      const verdict = kind === 'prompt' ? 'ask' : kind === 'deny' ? 'block' : 'pass';
      replayed.push({ verdict, findings: audit.recentDecisions(session.id, 1)[0]?.detail.findings ?? [] });
      recordReturn(session, call, 'success', { hostCanAsk: true });
      absorbResult(session, call, result);
    }
    return replayed;
  } finally {
    db.close();
  }
}
