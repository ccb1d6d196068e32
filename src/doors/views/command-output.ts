import { stripVTControlCharacters } from 'node:util';
import type { ExecutionResult } from '../../engine/commands/execution.ts';

const MAX_BYTES = 30_000;
const REDIRECT_ADVICE = 'To read them, send the output to a file in the workspace.';

/** Keeps the start and the end of a command's output for a model to read, in constant memory. */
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

  /**
   * `adviceFrom` receives the number of the line where the omission starts, and returns advice on how to read the rest.
   */
  toString(adviceFrom: (line: number) => string = () => REDIRECT_ADVICE): string {
    const omitted = this.#total - this.#head.length - this.#tail.length;
    const truncationNote =
      omitted > 0 ? `\n[${omitted} bytes left out. ${adviceFrom(this.#head.toString().split('\n').length)}]\n` : '';
    return stripVTControlCharacters(Buffer.concat([this.#head, Buffer.from(truncationNote), this.#tail]).toString());
  }
}

/** The lines that follow a command's output: how it ended, and any notes from Carapace. */
export function endingLines({ exitCode, ending, backend, notes }: ExecutionResult): string[] {
  return [
    ...(exitCode === 0 ? [] : [`[${exitCode === null ? ending : `exit code ${exitCode}`}]`]),
    ...(backend === 'host' ? ['Carapace: this ran on the host, with no sandbox.'] : []),
    ...notes.map((note) => `Carapace: ${note}`),
  ];
}
