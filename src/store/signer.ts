import { hash } from 'node:crypto';
import { redact } from '../actions/secrets.ts';

const BLOCK_BYTES = 64;
const DIGEST_BYTES = 32;

/** Holds the secret, so that nothing else has to. */
export class Signer {
  readonly #secret: string;
  readonly #innerKey: Buffer;
  /** The outer key, with room after it for the inner digest. */
  readonly #outer: Buffer;

  constructor(secret: string) {
    this.#secret = secret;
    const bytes = Buffer.from(secret);
    const key = Buffer.concat([bytes.length > BLOCK_BYTES ? hash('sha256', bytes, 'buffer') : bytes], BLOCK_BYTES);
    this.#innerKey = Buffer.from(key.map((byte) => byte ^ 0x36));
    this.#outer = Buffer.concat([key.map((byte) => byte ^ 0x5c)], BLOCK_BYTES + DIGEST_BYTES);
  }

  /**
   * HMAC-SHA256 (RFC 2104) in hex. `purpose` keeps a value signed for one use from standing in for another.
   * It is built on one-shot hashes because `createHmac` leaves a native object behind for each call, which a
   * long-lived server pays for in memory and pauses. A test holds the two equal.
   */
  sign(purpose: 'row' | 'link' | 'key' | 'call', message: string): string {
    const inner = hash('sha256', Buffer.concat([this.#innerKey, Buffer.from(`${purpose}\n${message}`)]), 'hex');
    this.#outer.write(inner, BLOCK_BYTES, 'hex');
    return hash('sha256', this.#outer, 'hex');
  }

  /** Text without this secret in it, and with nothing that SQLite would hand back changed. */
  conceal(text: string): string {
    return text.replaceAll(this.#secret, '[redacted]').replaceAll('\0', '\u2400').toWellFormed();
  }

  /** Text as it may be stored: without this secret, or anyone else's. */
  scrub(text: string): string {
    return redact(this.conceal(text));
  }
}
