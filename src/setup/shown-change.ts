import { type Difference, differences, formatPath, isTable, type Path } from '../config/documents/tree.ts';
import { redact } from '../core/actions/secrets.ts';
import type { FileChange } from './changes.ts';

/** A change to one file or folder, as the user is shown it. */
export interface Step {
  readonly verb: 'create' | 'edit' | 'delete';
  readonly path: string;
  readonly settings: readonly { sign: '+' | '-'; key: string; value: unknown }[];
}

const HOLDS_SECRETS = /^(?:env|headers|http_headers)$/;
const HIDDEN = '[hidden]';

export function stepOf({ path, before, after, differences: steps }: FileChange): Step {
  const settings = steps.flatMap(spelledOut).flatMap((step) => {
    const line = (sign: '+' | '-', value: unknown): Step['settings'] =>
      value === undefined ? [] : [{ sign, key: formatPath(step), value: withoutSecrets(value, step.path) }];
    return [...line('-', step.before), ...line('+', step.after)];
  });
  return { verb: before ? (after ? 'edit' : 'delete') : 'create', path, settings };
}

/** A whole section, added or removed, as one line for each of its keys. */
function spelledOut(step: Difference): Difference[] {
  const { path, before = {}, after = {} } = step;
  return path.length === 1 && isTable(before) && isTable(after) ? differences(before, after, path) : [step];
}

/** What is shown ends up in scrollback and bug reports, and an agent may be reading it. */
export function withoutSecrets(value: unknown, path: Path): unknown {
  if (isTable(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [key, withoutSecrets(inner, [...path, key])]),
    );
  if (HOLDS_SECRETS.test(String(path.at(-2))) && !Array.isArray(value)) return HIDDEN;
  if (!Array.isArray(value)) return typeof value === 'string' ? redact(value) : value;
  return value.map((item, index) =>
    value[index - 1] === '--header' && !/^[^:]*: (?:Bearer )?\$\{\w+\}$/.test(String(item))
      ? HIDDEN
      : withoutSecrets(item, [...path, index]),
  );
}
