import { type Behaviour, chooseAction, type Role } from '../../core/actions/tools/profile.ts';
import type { BuiltInTools, CallProfile, Json, Turn } from '../shared/hook-protocol.ts';
import { CHANGES, READS, withRole } from '../shared/tools.ts';
import { withMedia } from './media.ts';
import { isOwnChat } from './own-chat.ts';

const TARGETS = 'target targets to channelId chatId chatGuid chatIdentifier groupId';
const PEOPLE = 'participant address userId userIds memberId openId';
const TEXTS = `message text content caption voiceText quoteText filename pollQuestion pollOption threadName title
  presentation eventName desc location topic`;
const MEDIA = `media mediaUrl mediaUrls path filePath fileUrl image attachments attachments.media attachments.mediaUrl
  attachments.path attachments.filePath attachments.fileUrl attachments.url`;

/** `channel` is among these because it names the provider, such as `whatsapp`. */
const OPTIONS = `action channel accountId teamId guildId messageId message_id replyTo threadId buffer contentType mimeType
  effect effectId emoji stickerId pollId pollOptionId pollOptionIds voiceId voiceProvider delivery clawhub gatewayUrl
  gatewayToken timeoutMs targetAuthorUuid`;

/** A provider's plugin may add arguments of its own, and their roles are guessed. */
const texts = (): Record<string, Role> => ({
  ...withRole('none', `${OPTIONS} ${MEDIA}`),
  ...withRole('message', TEXTS),
});

function messageActions(): Record<string, Behaviour> {
  const reaches = { ...texts(), ...withRole('recipient', TARGETS) };
  const admits: Behaviour = { arguments: { '*': 'none', ...withRole('recipient', PEOPLE) } };
  return {
    'send broadcast reply thread-reply thread-create sendWithEffect sendAttachment upload-file sticker poll edit': {
      type: 'send_message',
      repliesByDefault: true,
      arguments: reaches,
    },
    'react poll-vote': { type: 'api_write', arguments: { ...reaches, targetAuthor: 'recipient' } },
    'conversation-open': { ...admits, type: 'api_write' },
    'addParticipant role-add': { ...admits, type: 'account_change' },
    'removeParticipant role-remove timeout kick ban leaveGroup set-profile': { ...CHANGES, type: 'account_change' },
    'delete unsend': {
      type: 'delete_file',
      deletes: 'items',
      arguments: { '*': 'none', ...withRole('item', 'messageId message_id messageIds') },
    },
    'channel-delete category-delete': { ...CHANGES, type: 'delete_file', deletes: 'whole' },
    'event-create': { type: 'calendar_modify', arguments: { ...texts(), '*': 'none' } },
    [`pin unpin renameGroup setGroupIcon emoji-upload sticker-upload channel-create channel-edit channel-move category-create
      category-edit topic-create topic-edit set-presence`]: {
      type: 'api_write',
      arguments: { ...texts(), '*': 'none' },
    },
    [`read search reactions list-pins permissions thread-list sticker-search member-info role-info emoji-list channel-info
      channel-list voice-status event-list download-file`]: READS,
  };
}

function readMessage(args: Json, turn: Turn): CallProfile {
  const chosen = chooseAction({ actions: messageActions() }, { action: args.action ?? 'send' });
  if (chosen.unknownAction !== undefined)
    return { arguments: { ...texts(), ...withRole('recipient', 'target targets') } };
  if (chosen.type === 'read') return chosen;
  const roles = { ...chosen.arguments };
  const restated: Record<string, unknown> = {};
  for (const key of TARGETS.split(' ').filter((name) => roles[name] === 'recipient' && args[name] != null)) {
    const targets = [args[key]].flat();
    const others = targets.filter((target) => !isOwnChat(target, args.channel, turn));
    if (others.length === targets.length) continue;
    roles[key] = 'none';
    roles[`restated.${key}`] = 'recipient';
    if (others.length > 0) restated[key] = others;
  }
  // No provider's name starts like this, so it is a destination in the wrong argument.
  if (chosen.type === 'send_message' && /^[#@+]/.test(String(args.channel))) roles.channel = 'recipient';
  const profile = { ...chosen, arguments: roles, restated: Object.keys(restated).length > 0 ? restated : undefined };
  return withMedia(profile, args, MEDIA);
}

/** The tools that write to people on a chat service. */
export const MESSAGE_TOOLS: BuiltInTools = {
  message: readMessage,
  conversations_list: READS,
  'conversations_send conversations_turn': {
    type: 'send_message',
    arguments: { conversationRef: 'recipient', message: 'message' },
  },
};
