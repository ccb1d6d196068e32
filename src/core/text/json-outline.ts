const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');
const MAX_STRING_BYTES = 1024;
const MAX_OUTLINE_BYTES = 65_536;

/**
 * Reduces a JSON message of any size or depth to its top level, in bounded memory, so that a message which is refused can
 * still be answered by its id. Nested values and long strings come out empty. A list keeps the top level of each item.
 */
export class JsonOutline {
  readonly #kept: number[] = [];
  #keptDepth = 1;
  #depth = 0;
  /** Where the string that is being read starts among the kept bytes. Undefined outside a string. */
  #stringStart: number | undefined;
  #isEscaped = false;

  add(chunk: Uint8Array): void {
    for (let at = 0; at < chunk.length; at++) {
      if (this.#stringStart === undefined) this.#addStructure(chunk[at] as number);
      else this.#addToString(chunk[at] as number, this.#stringStart);
    }
  }

  toString(): string {
    return Buffer.from(this.#kept).toString();
  }

  #addStructure(byte: number): void {
    if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) this.#depth--;
    if (byte === OPEN_LIST && this.#depth === 0) this.#keptDepth = 2;
    if (byte > 0x20) this.#keep(byte);
    if (byte === OPEN_LIST || byte === OPEN_OBJECT) this.#depth++;
    if (byte === QUOTE) this.#stringStart = this.#kept.length;
  }

  #addToString(byte: number, start: number): void {
    const isLong = this.#kept.length - start > MAX_STRING_BYTES;
    if (byte === QUOTE && !this.#isEscaped) {
      if (isLong) this.#kept.length = start;
      this.#stringStart = undefined;
      this.#keep(byte);
    } else if (!isLong) this.#keep(byte);
    this.#isEscaped = byte === BACKSLASH && !this.#isEscaped;
  }

  #keep(byte: number): void {
    if (this.#depth <= this.#keptDepth && this.#kept.length < MAX_OUTLINE_BYTES) this.#kept.push(byte);
  }
}

export function outlineOf(json: string): string {
  const outline = new JsonOutline();
  outline.add(Buffer.from(json));
  return outline.toString();
}
