import { type Difference, differences, formatPath, isTable } from '../config/documents/tree.ts';
import { withoutSecrets } from '../config/hide-secrets.ts';
import type { FileChange } from './changes.ts';

/** A change to one file or folder, as the user is shown it. */
export interface Step {
  readonly verb: 'create' | 'edit' | 'delete';
  readonly path: string;
  readonly settings: readonly { sign: '+' | '-'; key: string; value: unknown }[];
}

export function stepOf({ path, before, after, differences: steps }: FileChange): Step {
  const settings = steps.flatMap(expandSection).flatMap((step) => {
    const line = (sign: '+' | '-', value: unknown): Step['settings'] =>
      value === undefined ? [] : [{ sign, key: formatPath(step), value: withoutSecrets(value, step.path) }];
    return [...line('-', step.before), ...line('+', step.after)];
  });
  return { verb: before ? (after ? 'edit' : 'delete') : 'create', path, settings };
}

/** Expands a whole section that was added or removed into one difference for each of its keys. */
function expandSection(step: Difference): Difference[] {
  const { path, before = {}, after = {} } = step;
  return path.length === 1 && isTable(before) && isTable(after) ? differences(before, after, path) : [step];
}
