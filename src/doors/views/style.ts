import { styleText } from 'node:util';

type Style = Parameters<typeof styleText>[0];

const VERDICT_STYLES: Record<string, Style> = {
  pass: 'green',
  success: 'green',
  approved: 'green',
  rejected: 'red',
  HEALTHY: 'green',
  ask: 'yellow',
  partial: 'yellow',
  failure: 'yellow',
  WARNING: 'yellow',
  block: 'red',
  ALERT: 'red',
};

/** Styles text for stdout. It stays plain in a pipe, or under `NO_COLOR`. */
export function paint(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

export function paintVerdict(verdict: string, text = verdict): string {
  return paint(VERDICT_STYLES[verdict] ?? 'bold', text);
}

export function terminalSize(): { columns: number; rows: number } {
  return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
}
