import { withoutNotices } from '../../core/provenance/notices.ts';
import type { Wrapper } from '../shared/prompt-wrappers.ts';

/** The end of a context block's heading. Earlier versions wrote "(untrusted …):" there. */
const HEADING_END = String.raw`(?:⟦openclaw:ctx⟧|\(untrusted[^\n()]{0,80}\):)`;
const heading = (label: string, rest: string): RegExp => new RegExp(`^${label}${HEADING_END}${rest}`, 'gm');
const ANY_LABEL = String.raw`[^\n]{0,200}?`;

/** A heading or an opening may hold a name that its sender chose. */
const withOpening: Wrapper['read'] = (text, opening) => ({ text: `${opening.trim()} ${text}` });
const withLabel: Wrapper['read'] = (text, opening) => ({
  text: `${opening.replace(new RegExp(`${HEADING_END}[^]*`), '').trim()}\n${text}`,
});

/** Everything in an OpenClaw prompt that its sender did not write. */
export const WRAPPERS: readonly Wrapper[] = [
  {
    via: 'push',
    opening: /<<<EXTERNAL_UNTRUSTED_CONTENT(?: id="[^"\n]{0,64}")?>>>/g,
    closing: /<<<END_EXTERNAL_UNTRUSTED_CONTENT(?: id="[^"\n]{0,64}")?>>>/g,
    read: (text, opening) => ({ text: withoutNotices(`${opening}\n${text}`) }),
  },
  // The channel's own context comes last, and has no end.
  { via: 'push', opening: /^(?:Context: ⟦openclaw:ctx⟧|Untrusted context \(metadata[^\n]{0,80}\):)$/gm },
  // Metadata, and the messages that are quoted or replied to. JSON cannot hold a line that is a bare fence.
  { via: 'push', opening: heading(ANY_LABEL, '\\n```json$'), closing: /^```$/gm, isEscaped: true, read: withLabel },
  // A chat's history, with each message on one line.
  { via: 'chat', opening: heading(ANY_LABEL, '$(?!\\n```json$)'), closing: /\n\n/g, isEscaped: true, read: withLabel },
  {
    via: 'chat',
    opening: /\[(?:Chat messages since your last reply|Thread (?:history|starter)) - for context\]/g,
    closing: /\[Current message - respond to this\]/g,
  },
  { via: 'push', opening: /\[Replying to: (?=")/g, closing: /\]$/gm, isEscaped: true },
  {
    via: 'push',
    opening: /\[(?:Replying to|Quoting) (?!:)[^\]\n]{0,200}\]/g,
    closing: /\[\/(?:Replying|Quoting)\]/g,
    read: withOpening,
  },
  { via: 'push', opening: /\[Forwarded from [^\]\n]{0,200}\]/g, read: withOpening },
  // A job may be given the latest messages of its session, the agent's own among them.
  { via: 'task', opening: /(?<=^\[cron:[^\n]{1,300}\] )Recent conversation:$/gm, closing: /\n\n/g, isEscaped: true },
  // A system event has this prefix on each of its lines.
  {
    via: 'push',
    opening: /^System(?: \(untrusted\))?: \[[^\]\n]{1,60}\]/gm,
    closing: /\n(?!System(?: \(untrusted\))?:)/g,
    isEscaped: true,
    read: (text, opening) => ({
      text: `${opening}${text && ' '}${text}`.replace(/^System(?: \(untrusted\))?: /gm, ''),
    }),
  },
  {
    via: 'file',
    opening: /<file name="[^<>]*>/g,
    closing: /<\/file>/g,
    read: (text, opening) => ({ text: `${opening.split('"')[1]}\n${withoutNotices(text)}` }),
  },
  // What a model saw in a picture or a video. The transcript of a voice message is its sender's own words.
  { via: 'file', opening: /^\[(?:Image|Video)(?: \d+\/\d+)?\]\nDescription:$/gm },
  { via: 'task', opening: /<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>/g, closing: /<<<END_OPENCLAW_INTERNAL_CONTEXT>>>/g },
  { via: 'task', opening: /^An async command you ran earlier [^\n]{1,120} details are:$/gm },
  { via: 'task', opening: /^\[Internal task completion event\]/gm },
  { via: 'push', opening: /^\[Inter-session message\]/gm },
];

/** OpenClaw's own words in a turn. They are dropped only from the user's part, where no attack can hide in them. */
export const BOILERPLATE = new RegExp(
  [
    String.raw`\[[A-Z][a-z]{2} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]{0,40}\] *`,
    String.raw`\[cron:[^\]\n]{1,300}\] *`,
    String.raw`\[(?:media attached|message_id:|User sent media|Queued messages while)[^\]\n]{0,1000}\]`,
    String.raw`(?:\[(?:Audio|Image|Video)(?: \d+/\d+)?\]|User text:|Transcript:|Current message:|Queued #\d+(?: context:)?)$`,
    String.raw`(?:Task: [^\n|]{0,200}\| )?(?:Job ID: \S+(?: \| Received: .*)?$)`,
    ...[
      'Current time: ',
      'Reference UTC: ',
      'Delivery: (?:Final assistant|No visible reply|to send a message)',
      'This is an unattended scheduled run',
      'Use the message tool if you need to notify',
      'Your response will be delivered automatically',
      'Return your (?:summary|response) as plain text',
      'A scheduled (?:reminder has been|cron event was) triggered',
      'An async command completion event was triggered',
      '(?:Please relay|Handle) this reminder ',
      'Follow the heartbeat monitor scratch',
    ].map((start) => `${start}.*`),
  ]
    .map((pattern) => `^${pattern}`)
    .join('|'),
  'gm',
);
