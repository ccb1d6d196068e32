import { roles, type ServerRow } from './rows.ts';

// Slack's own server, @modelcontextprotocol/server-slack, and korotovsky/slack-mcp-server.

export const SLACK: readonly ServerRow[] = [
  { tools: 'conversations_history conversations_replies conversations_unreads', type: 'read' },
  {
    tools: 'conversations_add_message post_message reply_to_thread send_message schedule_message',
    given: 'channel_id',
    type: 'send_message',
    arguments: roles({ recipient: 'channel_id', message: 'text payload message', none: 'thread_ts post_at' }),
  },
  {
    tools: 'send_message_draft add_reaction reactions_add reactions_remove conversations_mark',
    given: 'channel_id',
    type: 'api_write',
    arguments: roles({ none: 'channel_id timestamp thread_ts ts message' }),
  },
  { tools: 'create_canvas update_canvas', type: 'api_write', arguments: roles({ message: 'title content' }) },
  { tools: 'usergroups_users_update', type: 'account_change', arguments: roles({ recipient: 'users' }) },
  { tools: 'usergroups_me', actions: { list: { type: 'read' }, 'join leave': { type: 'api_write' } } },
];
