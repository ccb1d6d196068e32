import { HMAC } from 'fast-sha256';
import { redact } from '../core/actions/secrets.ts';
import { maskValues, StreamMask } from '../core/text/masking.ts';

const BLOCK_BYTES = 64;
const DIGEST_BYTES = 32;
const MIN_KEY_LENGTH = 12;
/** Loading `node:crypto` takes as long as hashing about this much in JavaScript. */
const MAX_BYTES_IN_JAVASCRIPT = 8000;

/** Holds the secret, so that nothing else has to. */
export class Signer {
  /** Stands for the secret in use. It is another object once the secret changes, so that what was derived can be dropped. */
  secretVersion: object = {};
  #secret: string;
  readonly #concealed: string[];
  #signedBytes = 0;
  #keyed: HMAC | undefined;
  #signNatively: ((message: Buffer) => string) | undefined;

  constructor(secret: string) {
    this.#secret = secret;
    this.#concealed = [secret];
  }

  /** Signs with this secret from here on. The earlier one stays concealed. */
  useSecret(secret: string): void {
    if (secret === this.#secret) return;
    this.#secret = secret;
    this.#concealed.push(secret);
    this.#keyed = undefined;
    this.#signNatively = undefined;
    this.secretVersion = {};
  }

  /**
   * HMAC-SHA256 in hex. `purpose` keeps a value signed for one use from standing in for another. A hook signs a few
   * hundred bytes and exits, so the native code is loaded only once there is more to sign. A test holds the two equal.
   */
  sign(purpose: 'row' | 'link' | 'key' | 'call' | 'marks', message: string): string {
    const bytes = Buffer.from(`${purpose}\n${message}`);
    this.#signedBytes += bytes.length;
    if (this.#signedBytes <= MAX_BYTES_IN_JAVASCRIPT) {
      this.#keyed ??= new HMAC(Buffer.from(this.#secret));
      return Buffer.from(this.#keyed.reset().update(bytes).digest()).toString('hex');
    }
    this.#signNatively ??= nativeHmac(Buffer.from(this.#secret));
    return this.#signNatively(bytes);
  }

  /** From now on, this is kept out of the log as the secret is. A short one is a stand-in, and would match anything. */
  alsoConceal(key: string): void {
    if (key.length >= MIN_KEY_LENGTH) this.#concealed.push(key);
  }

  /** Text without Carapace's secret, or any key given to `alsoConceal`. */
  withoutKeys(text: string): string {
    return maskValues(text, this.#concealed);
  }

  /** Does the same for a stream of bytes. */
  streamMask(): StreamMask {
    return new StreamMask(this.#concealed);
  }

  /** Text without this secret in it, and with nothing that SQLite would hand back changed. */
  conceal(text: string): string {
    return this.withoutKeys(text).replaceAll('\0', '\u2400').toWellFormed();
  }

  /** Text as it may be stored: without this secret, or anyone else's. */
  scrub(text: string): string {
    return redact(this.conceal(text));
  }
}

/** RFC 2104 over one-shot hashes. `createHmac` leaves a native object behind for each call, which a server pays for in memory. */
function nativeHmac(secret: Buffer): (message: Buffer) => string {
  const { hash } = process.getBuiltinModule('node:crypto');
  const key = Buffer.concat([secret.length > BLOCK_BYTES ? hash('sha256', secret, 'buffer') : secret], BLOCK_BYTES);
  const innerKey = key.map((byte) => byte ^ 0x36);
  const outer = Buffer.concat([key.map((byte) => byte ^ 0x5c)], BLOCK_BYTES + DIGEST_BYTES);
  return (message) => {
    outer.write(hash('sha256', Buffer.concat([innerKey, message]), 'hex'), BLOCK_BYTES, 'hex');
    return hash('sha256', outer, 'hex');
  };
}
