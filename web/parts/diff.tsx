import type { VNode } from 'preact';
import { printableLines } from '../../src/core/text/display.ts';

export function Diff({ diff }: { diff: string }): VNode {
  return (
    <pre class="block diff">
      {printableLines(diff).map((line, index) => (
        <span key={`${index}${line}`} class={line.startsWith('+') ? 'good' : line.startsWith('-') ? 'bad' : ''}>
          {line || ' '}
        </span>
      ))}
    </pre>
  );
}
