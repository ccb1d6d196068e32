import { statSync } from 'node:fs';
import { toText } from '../../checkpoints/byte-path.ts';
import { storeFileIn } from '../../checkpoints/store.ts';
import { messageOf } from '../../core/text/display.ts';
import type { UndoStatus } from '../contract.ts';
import type { Runtime } from '../runtime.ts';
import { checkpointsOf } from './checkpoints.ts';

const MAX_LISTED = 5;

export function undoStatus(runtime: Runtime): UndoStatus {
  const checkpoints = checkpointsOf(runtime);
  const status = {
    enabled: checkpoints.isOn,
    fault: (checkpoints.isOn && checkpoints.fault) || null,
    limit_bytes: checkpoints.limits.maxTotalBytes,
  };
  try {
    const unsaved = checkpoints.hasStore ? checkpoints.store.unsavedUnder() : [];
    const file = storeFileIn(runtime.home.checkpoints);
    const used_bytes = [file, `${file}-wal`].reduce(
      (sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0),
      0,
    );
    return {
      ...status,
      used_bytes,
      unsaved_files: unsaved.length,
      unsaved_examples: unsaved.slice(0, MAX_LISTED).map(({ path }) => toText(path)),
    };
  } catch (error) {
    const fault = status.enabled ? `${runtime.home.checkpoints} cannot be read: ${messageOf(error)}` : null;
    return { ...status, fault, used_bytes: 0, unsaved_files: 0, unsaved_examples: [] };
  }
}
