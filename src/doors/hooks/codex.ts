import { permissionReply, readClaudeShaped } from './claude-code.ts';
import { type BuiltInTools, contextReply, type Host, LOOKS, rewrittenText, textAt } from './event.ts';

const TOOLS: BuiltInTools = {
  'Bash exec_command': (args) => ({ kind: 'run', command: textAt(args, 'command', 'cmd') }),
  write_stdin: (args) => ({ kind: 'type', text: textAt(args, 'chars') }),
  apply_patch: (args) => ({ kind: 'patch', patch: textAt(args, 'command', 'input') }),
  view_image: (args) => ({ kind: 'read', paths: [textAt(args, 'path')] }),
  // Hooks see a namespaced tool under its two names run together.
  [`collaborationspawn_agent collaborationsend_message collaborationfollowup_task collaborationwait_agent collaborationlist_agents
    collaborationinterrupt_agent update_plan request_user_input spawn_agent send_input wait_agent close_agent resume_agent tool_search list_mcp_resources
    list_mcp_resource_templates get_goal create_goal update_goal`]: LOOKS,
};

export const CODEX: Host = {
  // Codex takes "ask" for a faulty reply, and runs the tool.
  canAsk: false,
  tools: TOOLS,
  // `write_stdin` fires no hook.
  read: (event) => readClaudeShaped(event, TOOLS, true),
  reply: ({ reason }) => permissionReply('deny', reason),
  inform(event, word) {
    const reason = rewrittenText(event.tool_response, word.rewrite);
    return { ...contextReply(event, word.context), ...(reason === undefined ? {} : { decision: 'block', reason }) };
  },
};
