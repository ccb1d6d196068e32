import { clip, messageOf, printable } from '../../core/text/display.ts';
import { isObject } from '../../core/text/json.ts';
import { conversationOfSubagent } from '../../engine/facts/subagents.ts';
import type { BeginOptions, EventCopy, InterceptedCall, Ruling } from '../../engine/lifecycle/index.ts';
import { claimEvent, denialForError, finishUnread } from '../../engine/lifecycle/index.ts';
import type { Runtime } from '../../engine/runtime.ts';
import { AgentSession } from '../../engine/session.ts';
import { HOSTS, hooksOf, senderOf } from '../../hosts/index.ts';
import type { EventOrigin, HookEvent, HookProtocol, Json } from '../../hosts/shared/hook-protocol.ts';
import type { EventResult } from './handle.ts';
import { beginCall, handleEvent, uncheckedNotice } from './handle.ts';
import { EventTooLarge } from './stdio.ts';

/** The only exit code that every host treats as a block, provided that there is a reason on stderr. */
const BLOCKING_EXIT = 2;

/** What the hook's process writes, and the code that it exits with. */
export interface HookOutput {
  readonly stdout: string;
  readonly stderr: string;
  readonly exitCode: number;
}

const NO_OUTPUT: HookOutput = { stdout: '', stderr: '', exitCode: 0 };

/** Gives the session of an event that a host sent. */
export type SessionSource = (host: string, origin: EventOrigin) => AgentSession;

/** The sessions of hosts that are taken at their word. `open` is called if an event needs the home. */
export function hostSessions(open: () => Runtime): SessionSource {
  return (host, { session, cwd, subagent }) => {
    const runtime = open();
    const id = subagent === undefined ? session : conversationOfSubagent(runtime, subagent, session);
    return new AgentSession(runtime, { door: host, agent: () => host, id, cwd, hostPrompt: hooksOf(host)?.prompt });
  };
}

/** Answers one event that came to the hook in the settings of the host `name`. `readEvent` gives its text. */
export async function answerHook(
  name: string,
  readEvent: () => string,
  sessionOf: SessionSource,
  options: BeginOptions = {},
): Promise<HookOutput> {
  const ownHooks = hooksOf(name);
  if (!ownHooks) {
    const names = HOSTS.map((host) => host.name).join(', ');
    return fail(`Carapace has no hook for "${name}". There are: ${names}.`, BLOCKING_EXIT);
  }
  let received: Received;
  try {
    received = receive(name, ownHooks, readEvent());
  } catch (error) {
    const session = error instanceof EventTooLarge ? sessionOfOversizeResult(error.start, ownHooks) : undefined;
    if (session !== undefined) finishUnread(sessionOf(name, { session, cwd: undefined }));
    const denial = fail(`Carapace denied this, since it could not read the event: ${messageOf(error)}.`, BLOCKING_EXIT);
    return ownHooks.hidesStderr ? replyWith(ownHooks.stop({ kind: 'deny', reason: denial.stderr.trim() })) : denial;
  }
  const { host, hooks, event, copy } = received;
  let output = NO_OUTPUT;
  if (event?.kind === 'before')
    output = await answerCall(hooks, event.call, () => sessionOf(host, event), { ...options, copy });
  else if (event) output = answerEvent(received, event, () => sessionOf(host, event));
  return output === NO_OUTPUT && hooks.neutralReply ? replyWith(hooks.neutralReply) : output;
}

interface Received {
  /** The host that sent the event, and its protocol. */
  readonly host: string;
  readonly hooks: HookProtocol;
  readonly json: Json;
  readonly event: HookEvent | undefined;
  readonly copy: EventCopy | undefined;
}

function receive(name: string, ownHooks: HookProtocol, text: string): Received {
  const json = parseEvent(text);
  const sender = senderOf(json);
  const hooks = hooksOf(sender ?? name) ?? ownHooks;
  const copy = sender === undefined ? undefined : { hook: name, text };
  return { host: sender ?? name, hooks, json, event: hooks.read(json), copy };
}

async function answerCall(
  hooks: HookProtocol,
  call: InterceptedCall,
  session: () => AgentSession,
  options: BeginOptions,
): Promise<HookOutput> {
  let ruling: Ruling;
  try {
    ruling = await beginCall(session(), call, options);
  } catch (error) {
    // In the resident, any fault sends the event to the hook's own process.
    if (options.delivery) throw error;
    ruling = denialForError(error);
  }
  // The reason quotes the agent and hosts show it in a terminal, so control characters are escaped.
  return ruling.kind === 'pass' ? NO_OUTPUT : replyWith(hooks.stop({ ...ruling, reason: printable(ruling.reason) }));
}

/** Only a call that has not run can be stopped. Blocking any other event would just get in the user's way. */
function answerEvent(
  { hooks, json, copy }: Received,
  event: Exclude<HookEvent, { kind: 'before' }>,
  openSession: () => AgentSession,
): HookOutput {
  const reachesModel = !event.isOneWay;
  let handled: EventResult;
  try {
    const session = openSession();
    handled = isLeftToOtherHook(session, copy) ? {} : handleEvent(session, event, reachesModel);
  } catch (error) {
    handled = { notice: 'call' in event ? uncheckedNotice(event.call) : undefined, fault: messageOf(error) };
  }
  const reply = handled.notice && reachesModel ? replyWith(hooks.inform(json, handled.notice)) : NO_OUTPUT;
  if (handled.fault === undefined) return reply;
  // A host reads the reply only if the exit code is 0.
  return {
    ...fail(`Carapace could not record this: ${handled.fault}`, reply === NO_OUTPUT ? 1 : 0),
    stdout: reply.stdout,
  };
}

function isLeftToOtherHook(session: AgentSession, copy: EventCopy | undefined): boolean {
  try {
    return copy !== undefined && !claimEvent(session, copy);
  } catch {
    // The log cannot be written. Handling the event reports that, and still masks its secrets.
    return false;
  }
}

function replyWith(reply: object): HookOutput {
  return { ...NO_OUTPUT, stdout: `${JSON.stringify(reply)}\n` };
}

/** Finds the session of a result that is too large to parse. The agent may still read it, so provenance must know. */
function sessionOfOversizeResult(start: string, { gateEvent }: HookProtocol): string | undefined {
  const [, eventName] = /"hook_event_name": ?"(\w+)"/.exec(start) ?? [];
  return eventName === gateEvent ? undefined : /"(?:session|conversation)_?[iI]d": ?"([^"\\]+)"/.exec(start)?.[1];
}

function parseEvent(text: string): Json {
  let json: unknown;
  try {
    json = JSON.parse(text.trim());
  } catch {
    throw new Error(text.trim() === '' ? 'it is empty' : 'it is not JSON, or is cut short');
  }
  if (!isObject(json)) throw new Error('it is not a JSON object');
  return json;
}

function fail(message: string, exitCode: number): HookOutput {
  return { stdout: '', stderr: `${printable(clip(message, 1000))}\n`, exitCode };
}
