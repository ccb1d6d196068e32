import { messageOf } from '../../core/text/display.ts';
import { memoise } from '../../core/text/memo.ts';
import { isEmergencyStopOn, watchQueue } from '../../engine/approvals/controls.ts';
import { waitingRequests } from '../../engine/approvals/requests.ts';
import { configVersion } from '../../engine/settings/config-form.ts';
import type { Sources } from './api.ts';

/** The little that every page shows. When it changes, pages fetch their data again. */
export interface Pulse {
  readonly last_id: number;
  readonly waiting: readonly number[];
  readonly is_stopped: boolean;
  readonly config: { readonly version: string; readonly is_usable: boolean };
  /** Changes when a slow report starts or ends. */
  readonly reports: string;
  /** Why the home cannot be read, if it cannot. */
  readonly error: string | null;
}

const BEAT_MS = 200;

/** Watches the home while a page is open. For that long, agents wait for an answer instead of being denied at once. */
export class Heart {
  readonly #sources: Sources;
  readonly #listeners = new Set<(pulse: Pulse) => void>();
  /** The config in force is one object for as long as the file is unchanged. */
  readonly #versionOf = memoise((_inForce: object) => configVersion(this.#sources.runtime));
  #stop: (() => void) | undefined;

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  pulse(): Pulse {
    const { runtime, doctor, chain } = this.#sources;
    const inForce = runtime.config();
    const always = {
      is_stopped: isEmergencyStopOn(runtime),
      config: { version: this.#versionOf(inForce), is_usable: inForce.source === 'file' },
      reports: [doctor, chain].map(({ state }) => `${state.checked} ${state.is_running}`).join(),
    };
    try {
      runtime.store.db.keeper?.follow();
      return {
        ...always,
        waiting: waitingRequests(runtime).map(({ id }) => id),
        last_id: runtime.store.audit.lastId(),
        error: null,
      };
    } catch (error) {
      return { ...always, waiting: [], last_id: 0, error: messageOf(error) };
    }
  }

  /** Returns the function that ends it. */
  listen(listener: (pulse: Pulse) => void): () => void {
    this.#listeners.add(listener);
    this.#stop ??= this.#start();
    listener(this.pulse());
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) this.close();
    };
  }

  close(): void {
    this.#stop?.();
    this.#stop = undefined;
  }

  #start(): () => void {
    const stopWatching = watchQueue(this.#sources.runtime, 'browser');
    let last = '';
    const timer = setInterval(() => {
      const pulse = this.pulse();
      if (JSON.stringify(pulse) !== last) for (const listener of this.#listeners) listener(pulse);
      last = JSON.stringify(pulse);
    }, BEAT_MS);
    return () => {
      clearInterval(timer);
      stopWatching();
    };
  }
}
