// The entry points of `dist/hook.cjs`, which holds all that a hook needs and none of the other doors.

export { runHook } from './direct.ts';
export { runFirstCheckpoint } from './first-checkpoint.ts';
export { runResident } from './resident.ts';
