import { setPriority } from 'node:os';
import { observeHome } from '../../engine/runtime.ts';
import { finishFirstCheckpoint } from '../../engine/undo/index.ts';

const BACKGROUND_PRIORITY = 10;

/** Copies a workspace in a process of its own, so that the session's first call need not wait for that. */
export function runFirstCheckpoint(workspace: string): void {
  try {
    setPriority(BACKGROUND_PRIORITY);
  } catch {
    // It is lower than that already.
  }
  finishFirstCheckpoint(observeHome(), workspace);
}
