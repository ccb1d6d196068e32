import { roles, type ServerRow } from './rows.ts';

// github/github-mcp-server, and @modelcontextprotocol/server-github.
export const GITHUB: readonly ServerRow[] = [
  { tools: 'issue_read pull_request_read', type: 'read' },
  {
    tools: `create_issue update_issue issue_write sub_issue_write create_pull_request update_pull_request
      create_pull_request_review pull_request_review_write add_comment_to_pending_review`,
    given: 'repo',
    type: 'api_write',
    arguments: roles({ message: 'title body', none: 'path' }),
  },
  {
    tools: 'add_issue_comment add_reply_to_pull_request_comment',
    given: 'repo',
    type: 'send_message',
    arguments: roles({ message: 'body', none: 'owner repo comment_id issue_number pull_number' }),
  },
  // These paths are in the repository, and not on this disk.
  { tools: 'create_or_update_file push_files', given: 'repo', type: 'file_write', arguments: { '*': 'none' } },
  {
    tools: 'create_gist update_gist',
    type: 'api_write',
    arguments: roles({ message: 'description content', none: 'filename' }),
  },
  { tools: 'mark_all_notifications_read dismiss_notification manage_notification_subscription', type: 'api_write' },
];

// Notion's hosted server, and @notionhq/notion-mcp-server.
export const NOTION: readonly ServerRow[] = [
  { tools: 'notion_fetch', type: 'read' },
  {
    tools: `notion_create_pages notion_update_page notion_move_pages notion_duplicate_page notion_create_database
      notion_update_database notion_update_data_source notion_create_view notion_update_view api_post_page api_patch_page
      api_patch_block_children api_update_a_block api_move_page api_update_page_markdown api_create_a_data_source
      api_update_a_data_source`,
    type: 'api_write',
    // `command` names a kind of edit, and the rest is the page's content.
    arguments: { '*': 'none' },
  },
  {
    tools: 'notion_create_comment api_create_a_comment',
    type: 'send_message',
    arguments: roles({ message: 'content markdown' }),
  },
];

// Linear's hosted server.
export const LINEAR: readonly ServerRow[] = [
  { tools: 'list_issues list_projects list_documents', type: 'read', arguments: roles({ none: 'query' }) },
  {
    tools: 'create_issue update_issue save_issue create_project update_project save_project',
    given: 'team teamId assignee state',
    type: 'api_write',
    arguments: roles({ message: 'title description' }),
  },
  {
    tools: 'create_comment save_comment',
    given: 'issueId',
    type: 'send_message',
    arguments: roles({ message: 'body' }),
  },
];

// @supabase/mcp-server-supabase.
export const SUPABASE: readonly ServerRow[] = [
  { tools: 'execute_sql apply_migration', given: 'query', type: 'api_write', arguments: roles({ sql: 'query' }) },
  { tools: 'generate_typescript_types', type: 'read' },
  // A branch is a database of its own, and both of these lose its data.
  { tools: 'delete_branch reset_branch', given: 'branch_id', type: 'delete_file', deletes: 'whole' },
  // A project or a branch that costs money can only be created with the id that this returns.
  { tools: 'confirm_cost', given: 'recurrence', type: 'make_purchase', arguments: roles({ amount: 'amount' }) },
  { tools: 'deploy_edge_function', type: 'api_write', arguments: { '*': 'none' } },
];
