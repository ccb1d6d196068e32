import { shellQuote } from '../../core/text/shell-quote.ts';
import type { BuiltInTools } from '../shared/hook-protocol.ts';
import { CHANGES, keptUnder, lookOnly, READS } from '../shared/tools.ts';

const onWorkboard = (names: string): string => names.replace(/\S+/g, 'workboard_$&');

/** The tools of the plugins that come with OpenClaw, apart from those that act on a page or a paired device. */
export const PLUGIN_TOOLS: BuiltInTools = {
  crabbox: ({ action, argv }) =>
    action === 'exec' && Array.isArray(argv)
      ? { kind: 'run', command: argv.map((word) => shellQuote(String(word))).join(' ') }
      : { actions: { 'profiles status process_status': READS, 'create process_stop stop': CHANGES } },
  'llm-task onepassword wiki_get wiki_search wiki_status wiki_lint': READS,
  wiki_apply: (args) => ({ ...CHANGES, keeps: keptUnder('memory', 'title body text', args) }),
  // An intent is an order that is shown to the agent again when one of its keywords comes up.
  intent: (args) => ({ ...lookOnly(), keeps: keptUnder('memory', 'description', args) }),
  talk_voice: lookOnly,
  // The workboard is the agents' own list of tasks.
  [onWorkboard('list read attachment_read boards stats runs notify_list notify_events')]: READS,
  [onWorkboard(`create link claim heartbeat complete attachment_add attachment_delete block board_create board_archive
    board_delete specify decompose notify_subscribe notify_advance notify_unsubscribe promote reassign reclaim dispatch
    release comment proof worker_log protocol_violation unblock move`)]: lookOnly,
};
