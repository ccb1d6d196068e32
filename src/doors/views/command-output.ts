import { stripVTControlCharacters } from 'node:util';
import type { Executed } from '../../engine/commands/sandboxed.ts';

const MAX_BYTES = 30_000;
const TO_A_FILE = 'To read them, send the output to a file in the workspace.';

/** The start and the end of a stream, in flat memory, as a model is to read it. */
export class KeptOutput {
  readonly #headBytes: number;
  readonly #tailBytes: number;
  #head: Buffer = Buffer.alloc(0);
  #tail: Buffer = Buffer.alloc(0);
  #total = 0;

  constructor(maxBytes = MAX_BYTES) {
    this.#headBytes = Math.floor(maxBytes / 3);
    this.#tailBytes = maxBytes - this.#headBytes;
  }

  get isCut(): boolean {
    return this.#total > this.#headBytes + this.#tailBytes;
  }

  add(chunk: Buffer): void {
    const room = Math.max(0, this.#headBytes - this.#head.length);
    if (room > 0) this.#head = Buffer.concat([this.#head, chunk.subarray(0, room)]);
    this.#tail = Buffer.concat([this.#tail, chunk.subarray(room).subarray(-this.#tailBytes)]).subarray(
      -this.#tailBytes,
    );
    this.#total += chunk.length;
  }

  /** `adviceFrom` gets the line in which the cut starts, and says how to read the rest. */
  toString(adviceFrom: (line: number) => string = () => TO_A_FILE): string {
    const left = this.#total - this.#head.length - this.#tail.length;
    const cut = left > 0 ? `\n[${left} bytes left out. ${adviceFrom(this.#head.toString().split('\n').length)}]\n` : '';
    return stripVTControlCharacters(Buffer.concat([this.#head, Buffer.from(cut), this.#tail]).toString());
  }
}

/** What follows a command's output. */
export function endingLines({ exitCode, ending, backend, notes }: Executed): string[] {
  return [
    ...(exitCode === 0 ? [] : [`[${exitCode === null ? ending : `exit code ${exitCode}`}]`]),
    ...(backend === 'host' ? ['Carapace: this ran on the host, with no sandbox.'] : []),
    ...notes.map((note) => `Carapace: ${note}`),
  ];
}
