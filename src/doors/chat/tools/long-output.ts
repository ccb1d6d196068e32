import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../../core/text/refusal.ts';
import type { InterceptedCall } from '../../../engine/lifecycle/index.ts';
import { KeptOutput } from '../../views/command-output.ts';

const MAX_KEPT = 8;
const CHUNK_BYTES = 65_536;

export interface Spooled {
  readonly call: InterceptedCall;
  chunks(): AsyncGenerator<Buffer>;
}

export interface Collector {
  add(chunk: Buffer): void;
  /** The output as the model gets it: whole, or cut, with the way to the rest. */
  finish(): string;
}

/** The latest outputs that were too long for the model. Their files have no name, so nothing is left after a crash. */
export class LongOutputs {
  readonly maxBytes: number;
  readonly #folder: string;
  readonly #kept = new Map<string, { file: number; call: InterceptedCall }>();

  constructor(folder: string, maxBytes: number) {
    this.#folder = folder;
    this.maxBytes = maxBytes;
  }

  collect(call: InterceptedCall): Collector {
    const kept = new KeptOutput(this.maxBytes);
    const held: Buffer[] = [];
    let file: number | undefined;
    let isLost = false;
    return {
      add: (chunk) => {
        kept.add(chunk);
        if (isLost) return;
        held.push(chunk);
        if (!kept.isCut) return;
        try {
          file ??= this.#open();
          for (const piece of held.splice(0)) if (writeSync(file, piece) < piece.length) isLost = true;
        } catch {
          isLost = true;
        }
      },
      finish: () => {
        if (file !== undefined && isLost) closeSync(file);
        if (file === undefined || isLost) return kept.toString();
        const name = this.#keep(file, call);
        return kept.toString((line) => `To read them, call read with path "${name}" and offset ${line}.`);
      },
    };
  }

  /** Undefined if the path is not of this kind. */
  find(path: string): Spooled | undefined {
    if (!/^output:[\da-f]+$/.test(path)) return undefined;
    const { file, call } = this.#kept.get(path) ?? {};
    if (file === undefined || !call) throw new Refusal(`${path} is no longer kept.`);
    return {
      call,
      async *chunks() {
        const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
        for (let at = 0, size = 1; size > 0; at += size) {
          size = readSync(file, chunk, 0, CHUNK_BYTES, at);
          yield chunk.subarray(0, size);
          await new Promise(setImmediate);
        }
      },
    };
  }

  close(): void {
    for (const { file } of this.#kept.values()) closeSync(file);
    this.#kept.clear();
  }

  #open(): number {
    const path = join(this.#folder, `output-${randomUUID()}.tmp`);
    const file = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
    return file;
  }

  /** The name is random, so that one from before a resume cannot stand for another output. */
  #keep(file: number, call: InterceptedCall): string {
    const name = `output:${randomUUID().slice(0, 6)}`;
    this.#kept.set(name, { file, call });
    for (const [oldest, one] of [...this.#kept].slice(0, -MAX_KEPT)) {
      closeSync(one.file);
      this.#kept.delete(oldest);
    }
    return name;
  }
}
