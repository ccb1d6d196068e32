import type { ComponentChildren, VNode } from 'preact';
import { printable, printableLines } from '../../src/core/text/display.ts';
import { formatDollars } from '../../src/core/text/money.ts';

/** An agent's text on one line, with whatever is hidden in it spelt out, and unable to reorder its neighbours. */
export function Inert({ text }: { text: string }): VNode {
  return <bdi>{printable(text)}</bdi>;
}

/** An agent's text in full. */
export function Block({ text }: { text: string }): VNode {
  return <pre class="block">{printableLines(text).join('\n')}</pre>;
}

/** One of Carapace's sentences. It marks code with backticks, and may quote an agent. */
export function Sentence({ text }: { text: string }): VNode {
  const pieces = printable(text).split(/`([^`]+)`/);
  return <>{pieces.map((piece, index) => (index % 2 === 1 ? <code key={piece}>{piece}</code> : piece))}</>;
}

export type Tone = 'good' | 'warn' | 'bad' | 'plain';

const TONES: Readonly<Record<string, Tone>> = {
  pass: 'good',
  success: 'good',
  approved: 'good',
  ask: 'warn',
  partial: 'warn',
  failure: 'warn',
  warning: 'warn',
  medium: 'warn',
  block: 'bad',
  rejected: 'bad',
  danger: 'bad',
  high: 'bad',
  A: 'good',
  B: 'good',
  C: 'warn',
  D: 'bad',
  F: 'bad',
};

export function toneOf(word: string): Tone {
  return Object.hasOwn(TONES, word) ? (TONES[word] as Tone) : 'plain';
}

export function Badge({ word, tone = toneOf(word) }: { word: string; tone?: Tone }): VNode {
  return <span class={`badge ${tone}`}>{printable(word)}</span>;
}

export function dollars(amount: number): string {
  return amount >= 0 ? formatDollars(amount) : String(amount);
}

const CLOCK = new Intl.DateTimeFormat(undefined, {
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  hourCycle: 'h23',
});
const SHORT_CLOCK = new Intl.DateTimeFormat(undefined, { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });

export const dayOf = (time: number): string => DAY.format(time);
export const hourOf = (time: number): string => SHORT_CLOCK.format(time);

/** Today's times are to the second, and others have their day. */
export function Time({ at }: { at: string }): VNode {
  const time = new Date(at);
  const isToday = time.toDateString() === new Date().toDateString();
  return (
    <time dateTime={at} title={time.toLocaleString()}>
      {isToday
        ? CLOCK.format(time)
        : time.getFullYear() !== new Date().getFullYear()
          ? time.toLocaleDateString()
          : `${DAY.format(time)} ${SHORT_CLOCK.format(time)}`}
    </time>
  );
}

export function Notice({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      {children}
    </div>
  );
}

export function Failure({ error }: { error: string | null | undefined }): VNode | null {
  return error ? (
    <Notice tone="bad">
      <Sentence text={error} />
    </Notice>
  ) : null;
}
