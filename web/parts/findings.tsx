import type { VNode } from 'preact';
import type { Finding } from '../../src/engine/contract.ts';
import { Sentence, toneOf } from './text.tsx';

export function Findings({ findings }: { findings: readonly Finding[] }): VNode | null {
  if (findings.length === 0) return null;
  return (
    <ul class="findings">
      {findings.map(({ rule, verdict, reason }) => (
        <li key={rule + reason} class={toneOf(verdict)}>
          {rule.startsWith('injection.') && <strong>Where it came from: </strong>}
          <Sentence text={reason} /> <span class="rule">{rule}</span>
        </li>
      ))}
    </ul>
  );
}
