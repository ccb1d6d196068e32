import { fieldsOf } from '../../core/text/json.ts';
import type { Json, Turn } from '../shared/hook-protocol.ts';

export const GROUP_SESSION = /:(?:group|channel):/;
/** The prefixes that OpenClaw takes off a conversation's id before it shows the id to a hook, besides the provider's name. */
const KINDS_OF_CHAT = ['channel', 'chat', 'direct', 'dm', 'user'];

/** Reads from a tool hook's context how the owner is reached. OpenClaw sets these fields, and the model cannot. */
export function turnOf({ requester, channelId, sessionKey }: Json): Turn {
  const { senderIsOwner, senderId, channel } = fieldsOf(requester);
  if (senderIsOwner !== true) return {};
  const provider = typeof channel === 'string' ? channel.toLowerCase() : undefined;
  const ids = [senderId, GROUP_SESSION.test(String(sessionKey)) ? undefined : channelId]
    .filter((id) => typeof id === 'string')
    .map((id) => bareId(id, provider));
  return { ownChat: { provider, ids } };
}

/** Whether a target is the owner's direct chat. The same id on another provider may be someone else's. */
export function isOwnChat(target: unknown, channel: unknown, { ownChat }: Turn): boolean {
  if (!ownChat || (typeof target !== 'string' && typeof target !== 'number')) return false;
  const named = typeof channel === 'string' ? channel.trim().toLowerCase() : '';
  const isSameProvider = named === '' || named === 'last' || named === (ownChat.provider ?? named);
  return isSameProvider && ownChat.ids.includes(bareId(String(target), ownChat.provider ?? named));
}

export function bareId(id: string, provider: string | undefined): string {
  const pieces = id.trim().split(':');
  const start = pieces.findIndex((piece) => ![provider, ...KINDS_OF_CHAT].includes(piece.toLowerCase()));
  return pieces
    .slice(start)
    .join(':')
    .replace(/^(\d+)@s\.whatsapp\.net$/, '+$1');
}
