// The one life of a call. Doors reach the lifecycle through this file alone.
//
//   hear(prompt)           who spoke, and what they asked for
//   begin(call)            describe -> gather facts -> checkpoint -> decide -> record -> ask if needed
//   finish(call, ending)   checkpoint -> mask -> remember -> settle -> record -> remind

export type { Replacement } from '../../core/actions/tools/tool-call.ts';
export { type CallStatus, statusOfResult } from '../../core/actions/tools/tool-call.ts';
export type { AskOptions } from './ask.ts';
export { type BeginOptions, begin, continueCall, type Ruling } from './begin.ts';
export type { InterceptedCall, OpenCall } from './call.ts';
export { indexOfCallTaking, withInput } from './continuation.ts';
export { claimEvent, type EventCopy } from './copies.ts';
export { type CallOutcome, type FinishResult, finish, finishUnread, maskSecrets } from './finish.ts';
export {
  answerAtHost,
  endSession,
  hear,
  leaveSession,
  resumeSession,
  startSession,
} from './hear.ts';
export { type CallDenial, denialForError } from './rulings.ts';
export { type CompletedCall, resultAsText, runCall, type ToolOutput } from './run.ts';
