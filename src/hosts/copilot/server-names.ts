import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import type { ToolCall } from '../../core/actions/tools/tool-call.ts';
import { fieldsOf } from '../../core/text/json.ts';
import { fullToolName } from '../../core/text/tool-names.ts';
import { projectFiles } from '../shared/paths.ts';
import { copilotFolder } from './folder.ts';

const BUILT_IN_SERVERS = ['github-mcp-server', 'computer-use'];
const MAX_LIST_BYTES = 1024 * 1024;

/**
 * Copilot CLI joins the names of a server and its tool with a hyphen, and both may hold hyphens. So the server is looked for
 * in the lists of servers. If several fit, the shortest is taken, since that leaves every word of the tool's name to be judged.
 */
export function namesOfTool(tool: string, cwd: string | undefined): Pick<ToolCall, 'tool' | 'server' | 'shortName'> {
  const [first = '', ...rest] = tool.split('-');
  if (rest.length === 0) return { tool };
  const listed = rest.length === 1 ? [] : listedServers(cwd).filter((name) => tool.startsWith(`${name}-`));
  const [server = first] = listed.sort((a, b) => a.length - b.length);
  const shortName = tool.slice(server.length + 1);
  // Under this name, the user's rules for the tool apply as they do in the proxy.
  return { tool: fullToolName(server, shortName), server, shortName };
}

function listedServers(cwd: string | undefined): string[] {
  const ofProject = ['.mcp.json', '.github/mcp.json'].flatMap((name) => (cwd ? projectFiles(cwd, name) : []));
  const names = [join(copilotFolder(process.env), 'mcp-config.json'), ...ofProject].flatMap(serversIn);
  return [...BUILT_IN_SERVERS, ...names.map((name) => name.replace(/[^\w-]/g, '-'))];
}

function serversIn(path: string): string[] {
  try {
    const stats = statSync(path);
    // Reading a pipe that stands in the file's place would never end.
    if (!stats.isFile() || stats.size > MAX_LIST_BYTES) return [];
    const list = fieldsOf(parse(readFileSync(path, 'utf8')));
    return Object.keys(fieldsOf(list.mcpServers ?? list));
  } catch {
    return [];
  }
}
