import { stripVTControlCharacters } from 'node:util';
import { clip, plural, printable, printableLines } from '../../../core/text/display.ts';
import { paint, terminalSize } from '../../views/style.ts';
import type { Call, Message } from '../agent/messages.ts';
import type { ChatEvent } from '../chat.ts';
import { describeRetry, subjectOf } from '../wording.ts';
import { fitted, wrapped } from './layout.ts';
import { Prose } from './prose.ts';

type Style = Parameters<typeof paint>[0];
type ResultEvent = Extract<ChatEvent, { type: 'result' }>;

const ROWS_AT_EACH_END = 4;
const MAX_PROMPT_LINES = 20;
const MAX_COMMAND_LINES = 6;
const LIVE_OUTPUT_ROWS = 4;
const MAX_REPLAYED = 40;

/** Turns what happens into rows. Whatever the model or a tool wrote is made inert here, and stands behind a margin. */
export class Transcript {
  /** What the agent is doing, for the line with the spinner. */
  activity = '';
  /** The last tool result, as the model got it. */
  lastResult: string | undefined;
  readonly #print: (rows: readonly string[]) => void;
  #prose: Prose | undefined;
  #tool = '';
  #output = '';

  constructor(print: (rows: readonly string[]) => void) {
    this.#print = print;
  }

  take(event: ChatEvent): void {
    const { columns } = terminalSize();
    if (event.type === 'output') {
      this.#output = (this.#output + event.text).slice(-2000);
    } else if (event.type === 'text' || event.type === 'reasoning') {
      if (this.#prose?.kind !== event.type) this.#endProse();
      this.#prose ??= new Prose(event.type);
      this.activity = event.type === 'text' ? 'Writing' : 'Thinking';
      this.#print(this.#prose.add(event.text, columns));
    } else {
      this.#endProse();
      this.#mark(event);
    }
  }

  /** What is still being written, or the end of a running command's output. */
  unfinished(columns: number): string[] {
    if (this.#prose) return this.#prose.unfinished(columns);
    const lines = this.#output === '' ? [] : outputLines(this.#output).slice(-LIVE_OUTPUT_ROWS);
    return lines.map((line) => paint('dim', fitted(`  │ ${line}`, columns)));
  }

  prompt(text: string): void {
    const lines = shortened(printableLines(text.trimEnd()), MAX_PROMPT_LINES / 2, '');
    const rows = lines.flatMap((line, index) =>
      wrapped(
        paint('bold', clip(line, 4000)),
        terminalSize().columns,
        index === 0 ? paint(['bold', 'cyan'], '> ') : '  ',
        '  ',
      ),
    );
    this.#print(['', ...rows]);
  }

  /** Carapace's own words, which may quote anyone's. */
  say(style: Style, text: string): void {
    this.lines(printableLines(text).map((line) => paint(style, line)));
  }

  /** Lines that are inert already. */
  lines(lines: readonly string[]): void {
    this.#print(['', ...lines.flatMap((line) => wrapped(line, terminalSize().columns))]);
  }

  /** Untrusted text, in full. */
  quote(text: string): void {
    const margin = paint('dim', '  │ ');
    this.#print(outputLines(text).flatMap((line) => wrapped(line, terminalSize().columns, margin)));
  }

  /** Shows the end of a conversation that is taken up again. */
  replay(messages: readonly Message[]): void {
    const shown = messages.slice(-MAX_REPLAYED);
    const calls = new Map<string, Call>();
    if (shown.length < messages.length)
      this.say('dim', `${plural(messages.length - shown.length, 'earlier message')} not shown.`);
    for (const message of shown) {
      if (message.role === 'user') this.prompt(message.text);
      if (message.role === 'summary') this.take({ type: 'compacted' });
      for (const part of message.role === 'assistant' ? message.parts : [])
        if (part.type === 'call') calls.set(part.id, part);
        else if (part.type === 'text') this.take({ type: 'text', text: part.text });
      const call = message.role === 'tool' ? calls.get(message.id) : undefined;
      if (message.role === 'tool' && call) {
        this.take({ type: 'call', call });
        this.take({ type: 'result', state: 'done', text: message.text, notes: [], whole: message.text });
      }
      this.#endProse();
    }
  }

  #endProse(): void {
    if (this.#prose) this.#print(this.#prose.end(terminalSize().columns));
    this.#prose = undefined;
  }

  #mark(event: ChatEvent): void {
    switch (event.type) {
      case 'asking':
        this.activity = 'Waiting for the model';
        break;
      case 'compacting':
        this.activity = 'Summing up the older messages';
        break;
      case 'compacted':
        this.say('dim', 'The older messages were summed up. Your prompts and goals are kept as you wrote them.');
        break;
      case 'retry':
        this.activity = 'Waiting to try again';
        this.say('yellow', describeRetry(event));
        break;
      case 'call':
        this.#call(event.call);
        break;
      case 'running':
        this.activity = 'Running';
        break;
      case 'result':
        this.#result(event);
        break;
      case 'notice':
      case 'warning':
        this.say('yellow', event.text);
    }
  }

  #call(call: Call): void {
    const { columns } = terminalSize();
    this.#tool = call.tool;
    this.activity = 'Checking';
    const [first, ...rest] = shortened(printableLines(subjectOf(call)), MAX_COMMAND_LINES / 2, '');
    const head = `${paint('bold', printable(clip(call.tool, 80)))} ${first}`;
    this.#print([
      '',
      ...wrapped(head, columns, paint('yellow', '▸ '), '    '),
      ...rest.flatMap((line) => wrapped(line, columns, '    ')),
    ]);
  }

  #result({ state, text, notes, whole }: ResultEvent): void {
    const { columns } = terminalSize();
    this.#output = '';
    this.lastResult = whole;
    const margin = paint('dim', '  │ ');
    const isStopped = state === 'blocked' || state === 'unapproved' || state === 'halted';
    const isOwnWords = isStopped || (state === 'failed' && notes.length === 0 && text.length < 1000);
    const styleOf = (line: string): Style =>
      this.#tool !== 'edit' ? 'dim' : line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : 'dim';
    const lines = text.trim() === '' ? [] : outputLines(text);
    const body = isOwnWords
      ? lines.flatMap((line) => wrapped(paint('red', line), columns, margin))
      : shortened(lines, ROWS_AT_EACH_END, ': /output').map(
          (line) => margin + paint(styleOf(line), fitted(line, columns - 4)),
        );
    const said = notes.flatMap((note) =>
      wrapped(paint('yellow', printable(note)), columns, paint('dim', '  └ '), '    '),
    );
    const bare = state === 'done' ? 'done' : state === 'failed' ? state : `${state}, not run`;
    this.#print(body.length + said.length > 0 ? [...body, ...said] : [paint('dim', `  └ ${bare}`)]);
  }
}

/** A line that a progress bar has drawn over is shown as it ended up. */
function outputLines(text: string): string[] {
  const plain = stripVTControlCharacters(text).trimEnd().split(/\r*\n/);
  return plain.flatMap((line) => printableLines(line.slice(line.lastIndexOf('\r') + 1)));
}

function shortened(lines: readonly string[], atEachEnd: number, hint: string): string[] {
  const left = lines.length - 2 * atEachEnd;
  return left > 1
    ? [...lines.slice(0, atEachEnd), `… ${left} more lines${hint}`, ...lines.slice(-atEachEnd)]
    : [...lines];
}
