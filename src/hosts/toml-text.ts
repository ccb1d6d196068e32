import { parse, patch, stringify } from '@decimalturn/toml-patch';
import { at, differences, isSame, isTable, type Table } from './tree.ts';

export function parseToml(text: string): unknown {
  return parse(text);
}

/** The text made to hold `value`, with its comments and layout. */
export function editToml(text: string, value: Table): string {
  const appended = withTableAppended(text, value);
  return appended !== undefined && holds(appended, value) ? appended : patch(text, value);
}

/** The library would write a new `[a.b]` inline, and people extend such a table with `[a.b.env]`, which inline forbids. */
function withTableAppended(text: string, value: Table): string | undefined {
  const [step, ...more] = differences(parse(text), value);
  if (!step || more.length > 0 || step.before !== undefined || !isTable(step.after)) return undefined;
  const path = [...step.path, ...Object.keys(step.after)].slice(0, 2).map(String);
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const table = `[${path.join('.')}]\n${stringify(at(value, path)).trimEnd()}\n`.replaceAll('\n', eol);
  return text.trim() === '' ? text + table : text + eol.repeat(text.endsWith('\n') ? 1 : 2) + table;
}

function holds(text: string, value: Table): boolean {
  try {
    return isSame(parse(text), value);
  } catch {
    // The parent is an inline table, which a header may not extend.
    return false;
  }
}
