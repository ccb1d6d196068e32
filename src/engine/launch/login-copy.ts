import { entryAt } from '../../sandbox/tree-scan.ts';
import { replaceFile } from '../../store/home.ts';
import { readUntrustedFile } from '../../store/untrusted-file.ts';

const MAX_LOGIN_BYTES = 1024 * 1024;

/**
 * Keeps a login the same inside and outside a sandbox. It cannot simply be mounted, because hosts replace the file when they
 * renew a token. The real file is never deleted.
 */
export class LoginCopy {
  readonly #real: string;
  readonly #copy: string;
  readonly #isSafe: (before: string, after: string) => boolean;
  /** What both sides last held. */
  #agreed: Buffer | undefined;
  /** What the copy held at the last look. It is carried out only once it has stopped changing. */
  #seen: Buffer | undefined;

  constructor(real: string, copy: string, isSafe = (_before: string, _after: string): boolean => true) {
    this.#isSafe = isSafe;
    this.#real = real;
    this.#copy = copy;
    this.sync();
  }

  sync(): void {
    const real = entryAt(this.#real)?.path ?? this.#real;
    const outside = readUntrustedFile(real, MAX_LOGIN_BYTES);
    const inside = readUntrustedFile(this.#copy, MAX_LOGIN_BYTES);
    // The user has logged out, and a token that is renewed inside must not log them in again.
    if (this.#agreed && !outside) return;
    const isNew = (bytes: Buffer | undefined): bytes is Buffer => !!bytes?.length && !this.#agreed?.equals(bytes);
    if (isNew(outside)) this.#carry(outside, this.#copy);
    else if (isNew(inside) && this.#seen?.equals(inside) && this.#isSafe(String(outside ?? ''), String(inside)))
      this.#carry(inside, real);
    this.#seen = inside;
  }

  /** Carries out the last change, once nothing can write to the copy any more. */
  flush(): void {
    this.sync();
    this.sync();
  }

  #carry(bytes: Buffer, to: string): void {
    replaceFile(to, bytes);
    this.#agreed = bytes;
  }
}
