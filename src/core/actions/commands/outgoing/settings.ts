import type { ProgramCall } from '../../shell/call.ts';
import { isKnown } from '../../unknown.ts';
import { fieldsOfValue, readLiteral } from './fields.ts';
import { ACCESS_SETTING, CLOSED_SETTING } from './openclaw.ts';
import { record } from './record.ts';

/**
 * Records each change to who may talk to the agent. `words` are a path and its value, or JSON that holds several
 * settings. Settings that cannot be read may be such a change.
 */
export function recordSettings(call: ProgramCall, words: readonly string[]): void {
  const [first = '', second = ''] = words;
  const isLiteral = (text: string): boolean => /^\s*[[{]/.test(text);
  const settings = isLiteral(first)
    ? [readLiteral(first)]
        .flat()
        .flatMap((item) => (isOperation(item) ? settingsAt(item.path, item.value) : settingsAt('', item)))
    : settingsAt(first, isLiteral(second) || /^["']/.test(second) ? readLiteral(second) : second);
  const opened = settings.filter(
    ([path, value]) => !isKnown(path) || (ACCESS_SETTING.test(path) && !CLOSED_SETTING.test(`${path}=${value}`)),
  );
  for (const [path, value] of opened) {
    const subject = /allowFrom$/i.test(path) && /\w/.test(value) ? value : /^channels\.(\w+)/.exec(path)?.[1];
    record(call, [{ kind: 'loosen', part: call.part, change: 'access', subject }]);
  }
}

function isOperation(item: unknown): item is { path: string; value: unknown } {
  return typeof item === 'object' && item !== null && 'path' in item && typeof item.path === 'string';
}

function settingsAt(start: string, value: unknown): [path: string, value: string][] {
  const base = start
    .slice(0, 300)
    .replace(/\[["']?/g, '.')
    .replace(/["'\]]/g, '');
  const fields = fieldsOfValue(value ?? '');
  if (fields.length === 0) return [[base, '']];
  return fields.map(({ keys, value: text }) => [
    [base, ...keys.map((key) => key.replaceAll('_', ''))].filter(Boolean).join('.').slice(0, 500),
    text,
  ]);
}
