import { stripVTControlCharacters } from 'node:util';

const HEAD_BYTES = 10_000;
const TAIL_BYTES = 20_000;

/** The start and the end of a stream, in flat memory, as a model is to read it. */
export class KeptOutput {
  #head: Buffer = Buffer.alloc(0);
  #tail: Buffer = Buffer.alloc(0);
  #total = 0;

  add(chunk: Buffer): void {
    const room = Math.max(0, HEAD_BYTES - this.#head.length);
    if (room > 0) this.#head = Buffer.concat([this.#head, chunk.subarray(0, room)]);
    this.#tail = Buffer.concat([this.#tail, chunk.subarray(room).subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    this.#total += chunk.length;
  }

  toString(): string {
    const left = this.#total - this.#head.length - this.#tail.length;
    const cut =
      left > 0 ? `\n[${left} bytes left out. To read them, send the output to a file in the workspace.]\n` : '';
    return stripVTControlCharacters(Buffer.concat([this.#head, Buffer.from(cut), this.#tail]).toString());
  }
}
