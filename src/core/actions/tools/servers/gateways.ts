import type { ServerRow } from './rows.ts';

const ARGUMENTS =
  'arguments args params parameters input inputs tool_args tool_arguments tool_input toolArgs instructions';
const TOOL = 'tool_slug tool_name toolName tool action_name actionName action name slug';
const SERVER = 'server server_name serverName app app_name selected_api toolkit connector';

/** Tools that call other tools: Composio's, Zapier's, and the names that MCP gateways commonly use. */
export const GATEWAYS: readonly ServerRow[] = [
  {
    tools: 'multi_execute_tool multi_execute batch_execute execute_tools call_tools',
    wraps: { each: 'tools calls operations', tool: TOOL, server: SERVER, arguments: ARGUMENTS },
  },
  {
    tools: `execute_zapier_write_action execute_zapier_read_action call_tool tool_call execute_tool invoke_tool run_tool
      use_tool call_mcp_tool use_mcp_tool execute_mcp_tool mcp_call mcp_exec execute_action run_action invoke_action
      call_action perform_action`,
    wraps: { tool: TOOL, server: SERVER, arguments: ARGUMENTS },
  },
];
