import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, printable } from '../../../core/text/display.ts';
import { type Answer, type Request, whileWaiting } from '../../../engine/approvals/requests.ts';
import { conversationsIn, entriesOf, type SavedConversation } from '../../../engine/chat/conversations.ts';
import { withRoutineScopes } from '../../../engine/chat/rules.ts';
import { confirm } from '../../views/confirm.ts';
import { Keyboard, type Stroke } from '../../views/keyboard.ts';
import { scorecardLines } from '../../views/scorecard.ts';
import { paint, terminalSize } from '../../views/style.ts';
import { History } from '../agent/history.ts';
import { promptsIn } from '../agent/messages.ts';
import { Chat, type ChatSetup, type Front } from '../chat.ts';
import { describeEnding } from '../wording.ts';
import { commandIn, commandsStartingWith } from './commands.ts';
import { Editor } from './editor.ts';
import { fitted } from './layout.ts';
import { type Live, Screen } from './screen.ts';
import { StatusLine } from './status-line.ts';
import { Transcript } from './transcript.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const TICK_MS = 100;
const STATUS_MS = 1000;
const SECOND_INTERRUPT_MS = 2000;
/** Leaving does not wait for an image that is being pulled. */
const CLOSING_MS = 5000;
const CONVERSATIONS_RECALLED = 5;

/** The chat in a terminal, until the user leaves. Returns the exit code. */
export function runInteractive(setup: ChatSetup, saved: SavedConversation | undefined): Promise<number> {
  return new App(setup, saved).run();
}

class App {
  readonly #setup: ChatSetup;
  readonly #screen = new Screen(() => this.#live());
  readonly #transcript = new Transcript((rows) => this.#screen.print(rows));
  readonly #editor = new Editor(() => this.#earlierPrompts());
  readonly #status: StatusLine;
  readonly #keyboard: Keyboard;
  readonly #front: Front = {
    emit: (event) => this.#transcript.take(event),
    confirm: (request, signal) => this.#confirm(request, signal),
  };
  #chat: Chat;
  #work: { readonly cancel: AbortController; readonly since: number; done?: Promise<void> } | undefined;
  /** What was sent while the agent worked. */
  #queued: string[] = [];
  #interruptedAt = Number.NEGATIVE_INFINITY;
  #leave: (exitCode: number) => void = () => {};

  constructor(setup: ChatSetup, saved: SavedConversation | undefined) {
    this.#setup = setup;
    this.#status = new StatusLine(setup.endpoint.model);
    this.#chat = new Chat(setup, this.#front, saved);
    this.#keyboard = new Keyboard((key) => this.#interrupt(key));
  }

  async run(): Promise<number> {
    const left = new Promise<number>((resolve) => {
      this.#leave = resolve;
    });
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
      process.on(name, () => this.#leave(128 + constants.signals[name]));
    // The terminal may be gone, and the session must still be closed.
    process.stdout.removeAllListeners('error').on('error', () => this.#leave(1));
    process.stdin.on('error', () => this.#leave(1)).on('end', () => this.#leave(0));
    this.#keyboard.take((stroke) => this.#press(stroke));
    this.#greet();
    const timers = [
      setInterval(() => this.#work && this.#screen.redraw(), TICK_MS),
      setInterval(() => this.#refresh(), STATUS_MS),
      setTimeout(() => void this.#warmUp(), TICK_MS / 2),
    ];
    const exitCode = await left;
    for (const timer of timers) clearInterval(timer);
    this.#queued = [];
    this.#work?.cancel.abort();
    await this.#work?.done;
    await this.#closeChat();
    this.#screen.pause();
    this.#keyboard.close();
    return exitCode;
  }

  #greet(): void {
    this.#transcript.lines([
      `${paint('bold', 'Carapace chat')} in ${printable(process.cwd())}`,
      paint('dim', 'Every call is checked before it runs. Esc stops the agent, and /help lists the rest.'),
    ]);
    this.#transcript.replay(this.#chat.history.messages);
    this.#refresh();
  }

  async #warmUp(): Promise<void> {
    this.#chat.warmUp();
    await this.#status.probe(this.#chat);
    const { backend, reason, is_fallback, workspace_problem } = this.#status.sandbox ?? {};
    if (workspace_problem || !backend)
      this.#transcript.say('yellow', `No command can run. ${workspace_problem ?? reason}`);
    else if (is_fallback)
      this.#transcript.say('yellow', `Commands would run on this machine, so each one asks. ${reason}`);
    this.#refresh();
  }

  #refresh(): void {
    if (this.#status.refresh(this.#chat)) this.#screen.redraw();
  }

  #press(stroke: Stroke): void {
    const { name, ctrl, sequence } = stroke;
    const [completion, other] = name === 'tab' ? commandsStartingWith(this.#editor.text) : [];
    // An Esc with another key close behind it arrives as that key with Alt.
    if (name === 'escape' || (this.#work && sequence?.length === 2 && sequence.startsWith('\x1b') && name !== 'return'))
      this.#work?.cancel.abort();
    else if (ctrl && name === 'l') this.#screen.clear();
    else if (ctrl && name === 'z') this.#suspend();
    else if (completion) this.#editor.text = other ? this.#editor.text : completion;
    else this.#submit(this.#editor.press(stroke));
    this.#screen.redraw();
  }

  #interrupt(key: 'c' | 'd'): void {
    if (this.#work) this.#work.cancel.abort();
    else if (key === 'd' && this.#editor.text !== '') this.#editor.press({ name: 'delete', text: '' });
    else if (this.#editor.text !== '') this.#editor.text = '';
    else if (key === 'd' || performance.now() - this.#interruptedAt < SECOND_INTERRUPT_MS) this.#leave(0);
    else {
      this.#interruptedAt = performance.now();
      setTimeout(() => this.#screen.redraw(), SECOND_INTERRUPT_MS);
    }
    this.#screen.redraw();
  }

  #suspend(): void {
    this.#screen.pause();
    this.#keyboard.close();
    // This returns once the shell has let the process go on.
    process.kill(process.pid, 'SIGTSTP');
    this.#keyboard.open();
    this.#screen.resume();
  }

  #submit(text: string | undefined): void {
    if (text === undefined) return;
    if (this.#work) {
      this.#queued.push(text);
      return;
    }
    const work = { cancel: new AbortController(), since: performance.now() };
    this.#work = work;
    this.#transcript.activity = this.#chat.toolbox.servers.length > 0 ? 'Waiting for the MCP servers' : 'Starting';
    this.#transcript.prompt(text);
    this.#work.done = this.#carryOut(text, work.cancel.signal).then((wentWell) => {
      this.#work = undefined;
      // What was typed ahead assumed that the agent would finish.
      if (!wentWell && this.#queued.length > 0)
        this.#editor.text = [...this.#queued.splice(0), this.#editor.text].join('\n').trimEnd();
      this.#refresh();
      this.#screen.redraw();
      this.#submit(this.#queued.shift());
    });
  }

  async #carryOut(text: string, signal: AbortSignal): Promise<boolean> {
    const transcript = this.#transcript;
    const command = commandIn(text);
    try {
      if (command) {
        const { endpoint } = this.#setup;
        const controls = { startAfresh: () => this.#startAfresh(), leave: () => this.#leave(0) };
        await command({ chat: this.#chat, endpoint, transcript, sandbox: this.#status.sandbox, signal, ...controls });
        return true;
      }
      const ending = await this.#chat.send(text, signal);
      const advice = ending === 'rejected' ? 'Say what it should do instead.' : 'Say "continue" to go on.';
      if (ending !== 'done')
        transcript.say(typeof ending === 'string' ? 'yellow' : 'red', `${describeEnding(ending)} ${advice}`);
      return ending === 'done';
    } catch (error) {
      transcript.say('red', messageOf(error));
      return false;
    }
  }

  async #confirm(request: Request, given: AbortSignal): Promise<Answer | undefined> {
    this.#screen.pause();
    try {
      return await whileWaiting(this.#setup.runtime, request, given, (signal) =>
        confirm(this.#keyboard, withRoutineScopes(request), signal, {
          durations: ['session'],
          hearsEscapeAtOnce: true,
          onText: (stroke) => this.#editor.press(stroke),
        }),
      );
    } finally {
      this.#screen.resume();
    }
  }

  async #startAfresh(): Promise<void> {
    this.#screen.clear();
    await this.#closeChat();
    this.#chat = new Chat(this.#setup, this.#front);
    this.#chat.warmUp();
    this.#transcript.lastResult = undefined;
    this.#transcript.say('dim', 'A new conversation. Nothing is always allowed any more.');
  }

  async #closeChat(): Promise<void> {
    const { id } = this.#chat;
    try {
      const review = await Promise.race([this.#chat.close(), sleep(CLOSING_MS, undefined)]);
      if (review) this.#transcript.lines(scorecardLines(review));
    } catch (error) {
      this.#transcript.say('red', `The session could not be graded: ${messageOf(error)}`);
    }
    if (id) this.#transcript.say('dim', `To go back to this conversation: carapace chat --resume ${id}`);
  }

  #earlierPrompts(): string[] {
    const { runtime } = this.#setup;
    try {
      return conversationsIn(runtime, process.cwd())
        .slice(0, CONVERSATIONS_RECALLED)
        .reverse()
        .flatMap((saved) => {
          const history = new History(() => {});
          history.restore(entriesOf(runtime, saved).entries);
          return promptsIn(history.messages);
        });
    } catch {
      // They only save typing.
      return [];
    }
  }

  #live(): Live {
    const { columns, rows } = terminalSize();
    const editor = this.#editor.draw(columns, Math.max(1, Math.min(10, Math.floor(rows / 3))));
    const room = Math.max(0, rows - editor.rows.length - 5);
    const unfinished = room > 0 ? this.#transcript.unfinished(columns).slice(-room) : [];
    const above = [...unfinished, '', ...this.#activity(columns), paint('dim', '─'.repeat(Math.max(1, columns - 1)))];
    const hint =
      performance.now() - this.#interruptedAt < SECOND_INTERRUPT_MS - TICK_MS
        ? 'Ctrl-C again leaves'
        : commandsStartingWith(this.#editor.text).join('  ');
    return {
      rows: [...above, ...editor.rows, hint ? paint('dim', fitted(`  ${hint}`, columns)) : this.#status.draw(columns)],
      cursor: { ...editor.cursor, row: above.length + editor.cursor.row },
    };
  }

  #activity(columns: number): string[] {
    if (!this.#work) return [];
    const elapsed = performance.now() - this.#work.since;
    const frame = SPINNER[Math.floor(elapsed / TICK_MS) % SPINNER.length];
    const doing = this.#work.cancel.signal.aborted ? 'Stopping' : this.#transcript.activity;
    const queued = this.#queued.length > 0 ? ` · ${this.#queued.length} queued` : '';
    return [paint('dim', fitted(`${frame} ${doing}… ${Math.floor(elapsed / 1000)} s · Esc stops${queued}`, columns))];
  }
}
