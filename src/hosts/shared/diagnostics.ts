import type { Format } from '../../config/documents/document.ts';
import { readDocument } from '../../config/documents/document.ts';
import type { Table } from '../../config/documents/tree.ts';
import { messageOf } from '../../core/text/display.ts';

/** A fault leaves a host unguarded or unusable. A warning does not, or cannot be confirmed. */
export interface Diagnostic {
  readonly id: string;
  readonly severity: 'fault' | 'warning';
  readonly problem: string;
  readonly fix: string;
}

export const fault = (id: string, problem: string, fix: string): Diagnostic => ({
  id,
  severity: 'fault',
  problem,
  fix,
});
export const warning = (id: string, problem: string, fix: string): Diagnostic => ({
  ...fault(id, problem, fix),
  severity: 'warning',
});

/** Reports a fault for each setting that turns hooks off. `switchesIn` finds those settings in one file. */
export function hookSwitches(
  paths: readonly string[],
  format: Format,
  switchesIn: (settings: Table) => readonly (string | false)[],
): Diagnostic[] {
  return [...new Set(paths)].flatMap((path) => {
    try {
      return switchesIn(readDocument(path, format).value)
        .filter((setting) => setting !== false)
        .map((setting) => fault('hooks-off', `${path} switches Carapace off: ${setting}.`, 'Remove that setting.'));
    } catch (error) {
      return [warning('settings-unreadable', messageOf(error), 'Mend the file, so that it can be checked.')];
    }
  });
}
