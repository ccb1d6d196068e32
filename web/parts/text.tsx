import type { ComponentChildren, VNode } from 'preact';
import { printable, printableLines } from '../../src/core/text/display.ts';
import { formatMoney } from '../../src/core/text/money.ts';
import { liveState } from '../state/live.ts';

/**
 * Untrusted text on one line. Hidden characters are made visible, and `bdi` stops it from reordering the text around
 * it.
 */
export function UntrustedText({ text }: { text: string }): VNode {
  return <bdi>{printable(text)}</bdi>;
}

/** Untrusted text on several lines, with hidden characters made visible. */
export function UntrustedBlock({ text }: { text: string }): VNode {
  return <pre class="block">{printableLines(text).join('\n')}</pre>;
}

/** A message from Carapace, with backticks rendered as code. It is escaped, because it may quote an agent. */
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

export function toneOf(label: string): Tone {
  return Object.hasOwn(TONES, label) ? (TONES[label] as Tone) : 'plain';
}

export function Badge({ label, tone = toneOf(label) }: { label: string; tone?: Tone }): VNode {
  return <span class={`badge ${tone}`}>{printable(label)}</span>;
}

let lastCurrency: string | undefined;

/** Shows an amount in the currency of the limits, and as a bare number until the server has said which that is. */
export function money(amount: number): string {
  const state = liveState.value;
  if (typeof state === 'object') lastCurrency = state.config.currency;
  return lastCurrency ? formatMoney(amount, lastCurrency) : String(amount);
}

export function signOf(currency: string): string {
  return formatMoney(0, currency).replace('0', '').trim();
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

/** Shows today's times to the second, and earlier ones with their date. */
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

export function Banner({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      {children}
    </div>
  );
}

export function ErrorNotice({ error }: { error: string | null | undefined }): VNode | null {
  return error ? (
    <Banner tone="bad">
      <Sentence text={error} />
    </Banner>
  ) : null;
}
