import type { Behaviour } from '../profile.ts';
import { roles, type ServerRow } from './rows.ts';

// workspace-mcp, @gongrzhe/server-gmail-autoauth-mcp, @cocal/google-calendar-mcp, and the claude.ai connectors.

const MAIL = roles({
  recipient: 'to cc bcc',
  message: 'subject body html_body',
  read: 'attachments',
  none: 'user_google_email from_email from_name in_reply_to references',
});
const EVENT = roles({
  recipient: 'attendees attendee_emails added_attendee_emails added_attendees',
  none: 'user_google_email calendar_id removed_attendee_emails',
});
const SHARING = roles({ recipient: 'share_with recipients new_owner_email', message: 'email_message' });
const KEEPS_A_RECORD: Behaviour = { type: 'api_write', arguments: { '*': 'none' } };
const DELETES: Behaviour = { type: 'delete_file', deletes: 'items' };

export const GOOGLE: readonly ServerRow[] = [
  { tools: 'send_gmail_message', type: 'send_email', arguments: MAIL },
  { tools: 'reply forward', given: 'messageId threadId', type: 'send_email', arguments: MAIL },
  { tools: 'draft_email draft_gmail_message', type: 'api_write', arguments: MAIL },
  // These call Gmail's `messages.delete`, which skips the bin.
  {
    tools: 'delete_email batch_delete_emails',
    given: 'messageId messageIds',
    type: 'delete_file',
    deletes: 'mail-for-good',
    arguments: roles({ item: 'messageId messageIds' }),
  },
  // Composio names its tools after the same methods of Gmail's API.
  {
    tools: 'gmail_delete_message gmail_delete_thread gmail_batch_delete_messages',
    type: 'delete_file',
    deletes: 'mail-for-good',
  },
  {
    tools: `modify_email batch_modify_emails modify_gmail_message_labels batch_modify_gmail_message_labels
      label_message label_thread unlabel_message unlabel_thread apply_sensitive_message_label
      apply_sensitive_thread_label mark_message_spam mark_thread_spam unmark_message_spam unmark_thread_spam
      untrash_message untrash_thread manage_gmail_label`,
    type: 'api_write',
    arguments: roles({ item: 'message_id message_ids thread_id' }),
  },
  { tools: 'trash_message trash_thread', ...DELETES },
  {
    tools: 'create_filter_from_template manage_gmail_filter',
    type: 'api_write',
    arguments: roles({ recipient: 'forward', none: 'criteria parameters' }),
  },
  { tools: 'download_attachment', given: 'savePath', type: 'file_write', arguments: roles({ write: 'savePath' }) },

  {
    tools: 'manage_event',
    type: 'calendar_modify',
    arguments: EVENT,
    actions: { 'create update rsvp': {}, delete: { deletes: 'items', arguments: roles({ none: 'attendees' }) } },
  },
  {
    tools: 'create_event create_events update_event modify_event respond_to_event',
    given: 'calendarId calendar_id user_google_email events attendeeEmails',
    type: 'calendar_modify',
    arguments: EVENT,
  },
  { tools: 'suggest_time find_meeting_times find_my_free_time debug_table_structure', type: 'read' },

  {
    tools: 'manage_drive_access',
    type: 'account_change',
    arguments: SHARING,
    actions: {
      'grant grant_batch update transfer_owner': {},
      revoke: { arguments: roles({ none: 'share_with recipients' }) },
    },
  },
  {
    tools: 'share_drive_file batch_share_drive_file transfer_drive_ownership',
    type: 'account_change',
    arguments: SHARING,
  },
  { tools: 'set_drive_file_permissions', type: 'account_change' },
  // A file's name and folder are in Drive, and only `file_path` and a `file:` link are on this disk.
  {
    tools: 'create_drive_file create_drive_folder copy_drive_file update_drive_file import_to_google_doc',
    type: 'api_write',
    arguments: roles({ read: 'file_path', none: 'file_name folder_name content' }),
  },
  {
    tools: `modify_doc_text find_and_replace_doc insert_doc_elements update_doc_headers_footers create_table_with_data
      modify_sheet_values format_sheet_range`,
    ...KEEPS_A_RECORD,
  },
  {
    tools: 'manage_document_comment manage_spreadsheet_comment manage_presentation_comment',
    type: 'api_write',
    arguments: roles({ message: 'comment_content' }),
  },
  {
    tools: 'manage_contact manage_contacts_batch manage_task',
    given: 'user_google_email',
    actions: {
      'create update move': KEEPS_A_RECORD,
      delete: { ...DELETES, arguments: roles({ item: 'contact_id contact_ids task_id' }) },
    },
  },
  {
    tools: 'send_message',
    given: 'space_id',
    type: 'send_message',
    arguments: roles({ recipient: 'space_id', message: 'message_text', none: 'user_google_email' }),
  },
];
