import { clip, printable, printableLines } from '../../core/text/display.ts';
import type { SavedConversation } from '../../engine/chat/conversations.ts';
import { onEndingSignal } from '../views/process.ts';
import { Chat, type ChatEvent, type ChatSetup } from './chat.ts';
import { describeEnding, describeRetry, subjectOf } from './wording.ts';

const EXIT = { done: 0, failed: 1, unapproved: 3 };

/** One prompt, with no terminal. The model's words go to stdout, and all else to stderr. Returns the exit code. */
export async function runHeadless(
  setup: ChatSetup,
  prompt: string,
  saved: SavedConversation | undefined,
): Promise<number> {
  const cancel = new AbortController();
  onEndingSignal((exitCode) => cancel.abort(exitCode));
  const say = (line: string): void => void process.stderr.write(`${printable(line)}\n`);
  let words = '';
  let isUnapproved = false;
  const emit = (event: ChatEvent): void => {
    switch (event.type) {
      case 'text':
        words += event.text;
        break;
      // A reply that breaks off is asked for again, and what a pipe has been given cannot be taken back.
      case 'retry':
        words = '';
        say(describeRetry(event));
        break;
      case 'replied':
        if (words.trim() !== '') process.stdout.write(`${printableLines(words.trimEnd()).join('\n')}\n`);
        words = '';
        break;
      case 'call':
        say(`${event.call.tool}: ${clip(subjectOf(event.call), 200)}`);
        break;
      case 'result':
        isUnapproved ||= event.state === 'unapproved' || event.state === 'rejected';
        for (const line of [
          event.state === 'done' || event.notes.length > 0 ? '' : clip(event.text, 1000),
          ...event.notes,
        ])
          if (line !== '') say(`  ${line}`);
        break;
      case 'compacted':
        say('The older messages were summed up, to fit the context window.');
        break;
      case 'notice':
      case 'warning':
        say(event.text);
    }
  };
  const chat = new Chat(setup, { emit, confirm: undefined }, saved);
  const ending = await chat.send(prompt, cancel.signal);
  const problem = describeEnding(ending);
  if (problem) say(`carapace: ${problem}`);
  if ((problem || isUnapproved) && chat.id) say(`To go on: carapace chat --resume ${chat.id} -p continue`);
  const review = await chat.close();
  if (review)
    say(`Grade ${review.overall_grade} (${review.overall_score}/100). \`carapace review\` has the scorecard.`);
  if (cancel.signal.aborted) return cancel.signal.reason;
  return ending !== 'done' && ending !== 'rejected' ? EXIT.failed : isUnapproved ? EXIT.unapproved : EXIT.done;
}
