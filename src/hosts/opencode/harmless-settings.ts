import type { HarmlessSettings } from '../../core/actions/host-protection.ts';

/** Prompts are left out, because opencode replaces `{file:PATH}` in one with that file, for the model to read. */
export const HARMLESS_SETTINGS: HarmlessSettings = {
  files: /\/opencode\.jsonc?$/,
  free: `model=<text> small_model=<text> autoupdate=<flag>|notify logLevel=DEBUG|INFO|WARN|ERROR compaction.auto=<flag>
    compaction.prune=<flag> compaction.reserved=<count> tool_output.max_lines=<count> tool_output.max_bytes=<count>
    mcp.*.timeout=<count>`,
  addable: 'share=disabled snapshot=true disabled_providers[] watcher.ignore[] mcp.*.enabled=false',
  removable: 'watcher.ignore[] share=auto autoshare=true',
  // Of the permission rules that fit a call, the last one wins.
  ordered: 'permission tools agent mode',
};
