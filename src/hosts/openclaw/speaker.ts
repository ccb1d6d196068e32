import type { RelayedText } from '../../core/provenance/message.ts';
import { fieldsOf } from '../../core/text/json.ts';
import type { Json } from '../shared/hook-protocol.ts';
import { bareId, GROUP_SESSION } from './own-chat.ts';

/** Who started a turn. */
export type Speaker = 'user' | Exclude<RelayedText['via'], 'file'>;

/** The sources of an inter-session message that report on the agent's own work. */
const OWN_WORK = /^(?:subagent_|agent_harness_task$|exec_approval_followup$)|_generate$/;
/** The terminal, the web page and `openclaw agent`. Whoever uses them holds the Gateway's own credentials. */
const OPERATOR_CHANNEL = /^(?:webchat|tui|cli)$/;

export function isScheduled({ trigger }: Json): boolean {
  return trigger === 'cron' || trigger === 'heartbeat';
}

/** Reads from a hook's context who started the turn. OpenClaw sets these fields, and no sender can. */
export function speakerOf(context: Json): Speaker {
  const { kind, sourceTool, sourceRole } = fieldsOf(context.inputProvenance);
  const session = String(context.sessionKey);
  if (kind === 'inter_session') return sourceRole === 'subagent' || OWN_WORK.test(String(sourceTool)) ? 'task' : 'push';
  const { senderIsOwner } = fieldsOf(context.requester);
  if (isScheduled(context)) return senderIsOwner === false || /^(?:agent:[^:]+:)?hook:/.test(session) ? 'push' : 'user';
  // OpenClaw words these turns itself, around the output of a command or an earlier request.
  if (kind === 'internal_system' || context.trigger === 'memory') return 'task';
  // A subagent is there to answer its parent, which may have been misled.
  if (/^agent:[^:]+:subagent:/.test(session)) return 'chat';
  return senderIsOwner === false && !isOnlyUser(context) ? 'chat' : 'user';
}

/** The ids of the turn's sender and conversation. */
export function sendersOf({ requester, senderId, channelId }: Json): string[] {
  const ids = [fieldsOf(requester).senderId, senderId, channelId].filter((id) => typeof id === 'string');
  return [...new Set(ids)];
}

/**
 * Where no owner is set, OpenClaw calls nobody in a chat the owner. Then the user is whoever the channel lists, or
 * reaches the agent in a direct chat that is closed to strangers.
 */
function isOnlyUser({ requester, access, sessionKey }: Json): boolean {
  const { channel, senderId } = fieldsOf(requester);
  if (OPERATOR_CHANNEL.test(String(channel))) return true;
  const { hasOwner, allowFrom, dmPolicy } = fieldsOf(access);
  if (hasOwner !== false) return false;
  const provider = String(channel).toLowerCase();
  const listed = [allowFrom ?? []].flat().map((id) => bareId(String(id), provider));
  if (typeof senderId === 'string' && listed.includes(bareId(senderId, provider))) return true;
  return !GROUP_SESSION.test(String(sessionKey)) && dmPolicy !== 'open' && !listed.includes('*');
}
