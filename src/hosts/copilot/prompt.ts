import type { Message } from '../../core/provenance/message.ts';
import { element, splitPrompt } from '../shared/prompt-wrappers.ts';

/** The end of a background command or a subagent comes back as a prompt, and may quote what the agent or a tool wrote. */
const WRAPPERS = element('system_notification system_reminder', 'task');
const SCHEDULED = /^\s*\[Scheduled prompt #\d+\]\s*/;

export function messageOf(prompt: string): Message {
  const message = splitPrompt(prompt.replace(SCHEDULED, ''), WRAPPERS);
  return SCHEDULED.test(prompt) ? { ...message, isScheduled: true } : message;
}
