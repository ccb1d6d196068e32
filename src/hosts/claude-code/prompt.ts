import type { Message } from '../../core/provenance/message.ts';
import { element, readElement, splitPrompt, type Wrapper } from '../shared/prompt-wrappers.ts';

const WRAPPERS: readonly Wrapper[] = [
  ...element(
    `cross-session-message teammate-message agent-message non-user-message webhook-payload routine-fire-payload wake relay
    mcp-resource-update mcp-polling-update artifact-room-event fetched-web-content`,
    'push',
  ),
  ...element(
    'task-notification remote-review system-reminder bash-stdout bash-stderr local-command-stdout local-command-stderr',
    'task',
  ),
  ...element('ide_selection', 'file'),
  // A feed has a `<channel>` too, which a user may well mention. The host's has attributes, or starts the prompt.
  { via: 'push', opening: /<channel\s[^<>]*>?|^\s*<channel>/g, closing: /<\/channel>/g, read: readElement },
];

/** The first line of a turn in which the user said nothing. */
const FRAME =
  /^\s*(?:\[SYSTEM NOTIFICATION - NOT USER INPUT\]|(?:Another Claude session|A peer session|The coordinator) sent a message[a-z ]{0,30}:|A message arrived from [^\n]{1,120} while you were working:|Activity in the bound conversation[a-z, ]{0,120}:)/;
const SCHEDULED = /^\s*\[SCHEDULED TASK - [A-Z ]{1,60}\]\s*/;

export function messageOf(prompt: string): Message {
  const [frame] = FRAME.exec(prompt) ?? [];
  if (frame !== undefined) {
    const { own, relayed } = splitPrompt(prompt.slice(frame.length).trim(), WRAPPERS);
    // The host's advice around a wrapper cannot be told from a sender's words, so it is kept as nobody's order.
    return { own: '', relayed: own === '' ? relayed : [...relayed, { via: relayed[0]?.via ?? 'push', text: own }] };
  }
  const message = splitPrompt(prompt.replace(SCHEDULED, ''), WRAPPERS);
  return SCHEDULED.test(prompt) ? { ...message, isScheduled: true } : message;
}
