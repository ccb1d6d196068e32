// What the doors use of undo.

export { finishFirstCheckpoint } from './around-call.ts';
export { changesOf } from './changes.ts';
export { sessionToUndo } from './history.ts';
export type * from './types.ts';
export { applyUndo, planUndo } from './undo.ts';
