import type { Message, RelayedText } from '../../core/provenance/message.ts';
import { withoutNotices } from '../../core/provenance/notices.ts';
import { maybeTextAt } from '../shared/event-fields.ts';
import type { Json } from '../shared/hook-protocol.ts';
import { merged, splitPrompt } from '../shared/prompt-wrappers.ts';
import { BOILERPLATE, WRAPPERS } from './prompt-wrappers.ts';
import { isScheduled, sendersOf, speakerOf } from './speaker.ts';

const FORWARDED = /^Forwarded message context(?:: ⟦openclaw:ctx⟧| \(untrusted metadata\):)$/m;
/** How a webhook's turn starts. All that its sender wrote is then inside the wrapper. */
const WEBHOOK_START = /^(?:Job ID: |Task: |Received: |SECURITY NOTICE: |<<<EXTERNAL_)/;
/** The first block beside a chat message. Its names are the senders' text, and its ids are the host's. */
const CONVERSATION_INFO = /^Conversation info: ⟦openclaw:ctx⟧\n```json\n.*?\n```/s;
const HOST_FIELD = /"(?:(?:chat_|message_|reply_to_|topic_)?id|e164|timestamp)": ?"[^"\\]*",?/g;
/** A picture's caption stands between its heading and its description. */
const CAPTIONED = /^(\[(?:Image|Video)\]\n)User text:\n(.{0,8000}?)\n(?=Description:\n)/ms;

/**
 * Splits a turn by who wrote it. `turnContext` holds the texts that OpenClaw shows the model beside the prompt, such
 * as a chat's history, quoted messages and system events.
 */
export function messageOf(event: Json, context: Json): Message {
  const prompt = maybeTextAt(event, 'currentUserMessage', 'prompt') ?? '';
  // Some runtimes name the request, and put its context and the session's history around it.
  const projected = (maybeTextAt(event, 'prompt') ?? '').replace(prompt, '');
  const beside = [event.turnContext ?? []].flat().filter((text) => typeof text === 'string');
  const senders = sendersOf(context);
  // The body of a forwarded message is the prompt, and only its metadata says so.
  const isForwarded = [prompt, projected, ...beside].some((text) => FORWARDED.test(text));
  const starter = speakerOf(context);
  const speaker = starter === 'user' && isForwarded ? 'push' : starter;

  const split = splitPrompt(withCaptionFirst(prompt), WRAPPERS);
  const isWebhook = isScheduled(context) && split.relayed.length > 0 && WEBHOOK_START.test(prompt);
  const around = withoutNotices(split.own);
  const said = (speaker === 'user' || isWebhook ? around.replace(BOILERPLATE, '') : around).trim();
  const relayed: RelayedText[] = [
    ...(speaker === 'user' ? [] : [{ via: speaker, text: said }]),
    // Another sender may forge a wrapper, and must not pass for the user's file or the agent's own work.
    ...split.relayed.map(
      (piece): RelayedText =>
        speaker === 'user' || speaker === 'task' || piece.via === speaker ? piece : { ...piece, via: 'push' },
    ),
    ...splitPrompt(projected, WRAPPERS).relayed,
    ...beside.flatMap(textsBeside),
  ];
  return {
    own: speaker === 'user' ? said : '',
    relayed: merged(relayed).map((piece) => (senders.length > 0 ? { ...piece, senders } : piece)),
    ...(isScheduled(context) && { isScheduled: true }),
    ...(event.prompt === undefined && { isAddition: true }),
  };
}

function withCaptionFirst(prompt: string): string {
  const start = prompt.search(/^\[(?:Image|Video)\]\nUser text:\n/m);
  if (start < 0) return prompt;
  return (
    prompt.slice(0, start) + prompt.slice(start, start + 9000).replace(CAPTIONED, '$2\n$1') + prompt.slice(start + 9000)
  );
}

function textsBeside(text: string): RelayedText[] {
  const { own: rest, relayed } = splitPrompt(
    text.replace(CONVERSATION_INFO, (info) => info.replace(HOST_FIELD, '')),
    WRAPPERS,
  );
  return [...relayed, { via: 'task', text: rest.trim() }];
}
