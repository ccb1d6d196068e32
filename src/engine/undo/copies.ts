import { type BytePath, parentOf, toBytePath, toFile, toText } from '../../checkpoints/byte-path.ts';
import { type Entry, isSameState, isUnsaved, statsOf } from '../../checkpoints/state.ts';
import type { Copies } from '../../core/actions/context.ts';
import type { Runtime } from '../runtime.ts';
import { type Checkpoints, checkpointsOf } from './checkpoints.ts';

/**
 * Answers the rules' questions about one call. Until its checkpoint has been taken, the answers are forecasts. `settle` then says
 * whether any was wrong.
 */
export class CallCopies implements Copies {
  readonly #checkpoints: Checkpoints;
  readonly #session: string | undefined;
  readonly #forecasts = new Map<string, string | undefined>();
  #outcome: { readonly fault: string | undefined } | undefined;

  constructor(runtime: Runtime, session?: string) {
    this.#checkpoints = checkpointsOf(runtime);
    this.#session = session;
  }

  get isOn(): boolean {
    return this.#checkpoints.isOn;
  }

  whyUnsaved(path: string): string | undefined {
    if (!this.isOn) return 'undo is turned off';
    if (this.#outcome?.fault) return this.#outcome.fault;
    try {
      if (this.#outcome) return this.#lookUp(toBytePath(path));
      const stats = statsOf(path);
      const reason =
        stats?.isFile() && stats.size > this.#checkpoints.limits.maxFileBytes ? `it is ${this.#tooLarge}` : undefined;
      this.#forecasts.set(path, reason);
      return reason;
    } catch {
      return 'it cannot be read';
    }
  }

  beforeSession(path: string): ReturnType<Copies['beforeSession']> {
    try {
      if (this.#session === undefined || !this.#checkpoints.hasStore) return undefined;
      const changes = this.#checkpoints.calls.changesOf(this.#session, toBytePath(path));
      const [first, last] = [changes[0], changes.at(-1)];
      const entry = this.#checkpoints.store.entryAt(toBytePath(path));
      const stats = statsOf(path);
      const isUnbroken = changes.every(
        ({ before }, at) => at === 0 || isSameState(before, changes[at - 1]?.after ?? before),
      );
      if (!first || !last || !entry || !isUnbroken || !isSameState(entry, last.after) || entry.mtime !== stats?.mtimeMs)
        return undefined;
      return first.before.kind === 'none'
        ? 'absent'
        : first.before.blob === null
          ? undefined
          : { gitId: first.before.blob };
    } catch {
      return undefined;
    }
  }

  /** Call once the checkpoint has been taken, or has failed. Returns whether the call must be judged again. */
  settle(fault: string | undefined): boolean {
    this.#outcome = { fault };
    return [...this.#forecasts].some(([path, forecast]) => this.whyUnsaved(path) !== forecast);
  }

  get #tooLarge(): string {
    return `larger than ${this.#checkpoints.limits.maxFileBytes / 1e6} MB`;
  }

  #lookUp(path: BytePath): string | undefined {
    if (!statsOf(toFile(path))) return undefined;
    const store = this.#checkpoints.hasStore ? this.#checkpoints.store : undefined;
    const entry = store?.entryAt(path);
    if (!store || !entry || entry.kind === 'skipped')
      return this.#isSkipped(path) ? 'checkpoints leave that folder out' : 'no copy of it was made';
    if (isUnsaved(entry)) return `it ${this.#troubleWith(entry)}`;
    const [inside] = entry.kind === 'folder' ? store.unsavedUnder(path) : [];
    return inside && `${toText(inside.path.slice(path.length + 1))} ${this.#troubleWith(inside)}`;
  }

  #isSkipped(path: BytePath): boolean {
    return (
      path !== '/' &&
      this.#checkpoints.hasStore &&
      (this.#checkpoints.store.entryAt(path)?.kind === 'skipped' || this.#isSkipped(parentOf(path)))
    );
  }

  #troubleWith({ size }: Entry): string {
    const { limits, store } = this.#checkpoints;
    if (size > limits.maxFileBytes) return `is ${this.#tooLarge}`;
    return store.totals.bytes + size > limits.maxTotalBytes
      ? 'does not fit within `undo.maxTotalMegabytes`'
      : 'cannot be read';
  }
}
