const NOTHING = Buffer.alloc(0);

export function maskValues(text: string, values: readonly string[]): string {
  return values.reduce((rest, value) => rest.replaceAll(value, '[redacted]'), text);
}

/** Masks ASCII values in a stream of bytes, also where one is split between two chunks. */
export class StreamMask {
  readonly #values: readonly string[];
  #held: Buffer = NOTHING;

  constructor(values: readonly string[]) {
    this.#values = values;
  }

  /** Returns the bytes that can be passed on. An ending that may be the start of a value is held back. */
  push(chunk: Buffer): Buffer {
    const joined = this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk;
    const bytes = this.#values.some((value) => joined.includes(value))
      ? Buffer.from(maskValues(joined.toString('latin1'), this.#values), 'latin1')
      : joined;
    const end = bytes.length - Math.max(0, ...this.#values.map((value) => overlap(bytes, value)));
    this.#held = Buffer.from(bytes.subarray(end));
    return bytes.subarray(0, end);
  }

  /** Returns what was held back, once the stream has ended. */
  flush(): Buffer {
    const held = this.#held;
    this.#held = NOTHING;
    return held;
  }
}

/** The length of the longest ending of `bytes` with which `value` starts. */
function overlap(bytes: Buffer, value: string): number {
  const ending = bytes.subarray(-value.length).toString('latin1');
  for (let start = 0; start < ending.length; start++) {
    if (value.startsWith(ending.slice(start))) return ending.length - start;
  }
  return 0;
}
