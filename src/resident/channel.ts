import { execFileSync } from 'node:child_process';
import {
  closeSync,
  constants,
  fstatSync,
  mkdirSync,
  openSync,
  read,
  readFileSync,
  readSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type HookRequest, MAX_EVENT_LENGTH, parseRequest, SLOTS } from './protocol.ts';

/** Returns what the hook is to print, or undefined if it must run directly. `isWithdrawn` says that its client has given up. */
export type Handler = (request: HookRequest, isWithdrawn: () => boolean) => Promise<string | undefined>;

interface Slot {
  readonly path: string;
  readonly pipe: number;
  ticket: string;
  hasReply: boolean;
}

/** A slot that has been held for this long belongs to a client that was killed. */
const ABANDONED_AFTER_MS = 60_000;
/** A shell may count characters and not bytes, and the event comes after its folder and variables. */
const MAX_FILE_BYTES = 5 * MAX_EVENT_LENGTH;

/** The resident's end of the channel. `protocol.ts` describes it. */
export class Channel {
  readonly #instance: string;
  readonly #requests: number;
  readonly #slots: readonly Slot[];
  readonly #buffer = Buffer.alloc(4096);
  #ticketCount = 0;
  #isClosed = false;

  /** `folder` must not exist yet, and its parent must. */
  constructor(folder: string, instance: string) {
    const paths = Array.from({ length: SLOTS }, (_, slot) => join(folder, String(slot)));
    const requests = join(folder, 'requests');
    mkdirSync(folder, { mode: 0o700 });
    // Node cannot make a named pipe itself.
    execFileSync('mkfifo', ['-m', '600', requests, ...paths.map((path) => `${path}.pipe`)], {
      env: { PATH: '/usr/bin:/bin' },
    });
    this.#instance = instance;
    this.#requests = openSync(requests, constants.O_RDWR);
    this.#slots = paths.map((path) => ({
      path,
      pipe: openSync(`${path}.pipe`, constants.O_RDWR | constants.O_NONBLOCK),
      ticket: '',
      hasReply: false,
    }));
    for (const slot of this.#slots) this.#issueTicket(slot);
  }

  /** Answers one request at a time, until the channel is closed. */
  async serve(handle: Handler): Promise<void> {
    const chunk = Buffer.alloc(4096);
    const readChunk = promisify(read);
    let rest = '';
    while (!this.#isClosed) {
      const { bytesRead } = await readChunk(this.#requests, chunk, 0, chunk.length, null);
      const lines = (rest + chunk.toString('latin1', 0, bytesRead)).split('\n');
      rest = lines.pop()?.slice(0, 100) ?? '';
      for (const line of lines) {
        const [verb, number, ticket] = line.split(' ');
        const slot = this.#slots[Number(number)];
        if (!slot || slot.ticket !== ticket || this.#isClosed) continue;
        if (verb === 'ask') writeSync(slot.pipe, `${await this.#answer(slot, handle)} ${ticket}\n`);
        else if (verb === 'done') this.#release(slot);
      }
    }
  }

  /** Ends `serve`. Clients that are still waiting fall back once this process has gone. */
  close(): void {
    this.#isClosed = true;
    writeSync(this.#requests, '\n');
  }

  releaseAbandoned(): void {
    for (const slot of this.#slots) {
      const claimedAt = statSync(`${slot.path}.event`, { throwIfNoEntry: false })?.mtimeMs;
      if (claimedAt !== undefined && Math.abs(Date.now() - claimedAt) > ABANDONED_AFTER_MS) this.#release(slot);
    }
  }

  async #answer(slot: Slot, handle: Handler): Promise<'pass' | 'reply' | 'direct'> {
    let file: number | undefined;
    try {
      const descriptor = openSync(
        `${slot.path}.event`,
        constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW,
      );
      file = descriptor;
      const request = fstatSync(file).size <= MAX_FILE_BYTES ? parseRequest(readFileSync(file, 'utf8')) : undefined;
      const reply =
        request?.ticket === slot.ticket ? await handle(request, () => fstatSync(descriptor).size === 0) : undefined;
      if (!reply) return reply === undefined ? 'direct' : 'pass';
      slot.hasReply = true;
      writeFileSync(`${slot.path}.reply`, reply, { mode: 0o600 });
      return 'reply';
    } catch {
      // The hook's own process will meet the same fault, and report it.
      return 'direct';
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }

  /** The next ticket is in the pipe before the slot is free, so a client never waits for one. */
  #release(slot: Slot): void {
    if (slot.hasReply) rmSync(`${slot.path}.reply`, { force: true, recursive: true });
    slot.hasReply = false;
    this.#issueTicket(slot);
    unlinkSync(`${slot.path}.event`);
  }

  #issueTicket(slot: Slot): void {
    slot.ticket = `${this.#instance}-${++this.#ticketCount}`;
    // A line is written first, because reading an empty pipe would throw. This drops what the last client left unread.
    writeSync(slot.pipe, '\n');
    readSync(slot.pipe, this.#buffer);
    writeSync(slot.pipe, `ticket ${slot.ticket}\n`);
  }
}
