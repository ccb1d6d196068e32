import { type Leaf, leavesOf } from '../../core/actions/tools/arguments.ts';
import type { Role } from '../../core/actions/tools/profile.ts';
import { fieldsOf } from '../../core/text/json.ts';
import { shellQuote } from '../../core/text/shell-quote.ts';
import type { BuiltInTools, CallProfile, Json, Turn } from '../shared/hook-protocol.ts';
import { CHANGES, keptUnder, READS } from '../shared/tools.ts';
import { isOwnChat } from './own-chat.ts';

/**
 * A job's fields may be under `job`, under `patch` or beside `action`, so a role goes by the last key. A prompt has none,
 * because the calls that it leads to are judged when the job runs. A delivery is no call, so it is judged now.
 */
function roleInJob({ keys, value, containers }: Leaf, turn: Turn): Role {
  switch (keys.at(-1)?.trim()) {
    case 'to':
      if (/^\s*https?:/i.test(String(value))) return 'url';
      return isOwnChat(value, fieldsOf(containers.at(-1)).channel, turn) ? 'none' : 'recipient';
    case 'command':
      return 'command';
    // A script is JavaScript.
    case 'script':
      return 'code';
    default:
      return 'none';
  }
}

function readJob(args: Json, turn: Turn): CallProfile {
  const leaves = leavesOf(args) ?? [];
  const roles: Record<string, Role> = { '*': 'none', 'restated.command': 'command' };
  for (const leaf of leaves) {
    const role = roleInJob(leaf, turn);
    if (role !== 'none') roles[leaf.keys.join('.')] = role;
  }
  const argv = leaves.flatMap(({ keys, value }) => (keys.at(-1) === 'argv' ? shellQuote(String(value)) : []));
  return {
    type: Object.values(roles).includes('recipient') ? 'send_message' : 'api_write',
    arguments: roles,
    restated: argv.length > 0 ? { command: argv.join(' ') } : undefined,
  };
}

/** The scheduler, under its present and its former name. */
export const AUTOMATION_TOOLS: BuiltInTools = {
  'automations cron'(args, turn) {
    const action = String(args.action).trim();
    if (/^(?:status|list|get|runs)$/.test(action)) return READS;
    const keeps = keptUnder('schedule', 'message text command argv script', args);
    return { ...(/^(?:remove|run|next_check|wake)$/.test(action) ? CHANGES : readJob(args, turn)), keeps };
  },
};
