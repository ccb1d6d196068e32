import type { Message } from '../../core/provenance/message.ts';
import { element, splitPrompt, type Wrapper } from '../shared/prompt-wrappers.ts';

const WRAPPERS: readonly Wrapper[] = [
  ...element('codex_delegation agent_message_board_notification', 'push'),
  ...element('subagent_notification user_shell_command', 'task'),
  // Codex can import Claude Code's setup, and with it the plugins that write these.
  ...element('cross-session-message teammate-message', 'push'),
  ...element('task-notification', 'task'),
  { via: 'push', opening: /<channel source=|^\s*<channel\b/g, closing: /<\/channel>/g },
  // An editor puts its open files and its selection before the request.
  {
    via: 'file',
    opening: /^# (?:Context from my IDE setup|Files mentioned by the user):/gm,
    closing: /^## My request for Codex:/gm,
  },
];

const AUTOMATION = /^\s*<heartbeat>/;
const AUTOMATION_FIELDS = /<(automation_id|current_time_iso)>[^<]*<\/\1>|<\/?(?:heartbeat|instructions)>/g;

export function messageOf(prompt: string): Message {
  const message = splitPrompt(prompt, WRAPPERS);
  if (!AUTOMATION.test(prompt)) return message;
  return { ...message, own: message.own.replace(AUTOMATION_FIELDS, '').trim(), isScheduled: true };
}
