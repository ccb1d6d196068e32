import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../src/core/text/display.ts';
import type { Pulse } from '../../src/doors/dashboard/pulse.ts';
import { get, type Input, type Output, type ReadName } from './api.ts';
import { Store } from './store.ts';

/** `lost`: the server is gone, or no longer knows this browser. */
export const pulse = new Store<Pulse | 'lost' | undefined>(undefined);

/** What depends on the clock alone, such as the key's age, is fetched again this often. */
const REFRESH_MS = 30_000;

/** A browser allows a host six connections, so one tab holds the stream and tells the others. */
export function startListening(): void {
  const tabs = new BroadcastChannel('pulse');
  const take = (next: Pulse | 'lost'): void => {
    if (JSON.stringify(next) !== JSON.stringify(pulse.value)) pulse.set(next);
  };
  let isHolder = false;
  tabs.onmessage = ({ data }) =>
    data !== 'new tab' ? take(data) : isHolder && pulse.value && tabs.postMessage(pulse.value);
  tabs.postMessage('new tab');
  const hold = (release: () => void): void => {
    isHolder = true;
    const share = (next: Pulse | 'lost'): void => {
      take(next);
      tabs.postMessage(next);
    };
    const events = new EventSource('/api/events');
    events.onmessage = ({ data }) => share(JSON.parse(data));
    events.onerror = () => {
      share('lost');
      if (events.readyState !== EventSource.CLOSED) return;
      // This tab's login is over. A tab with a newer one may be waiting.
      isHolder = false;
      release();
    };
  };
  void navigator.locks.request('pulse', () => new Promise<void>(hold));
}

export interface Fetched<Data> {
  readonly data?: Data | undefined;
  readonly error?: string | undefined;
}

/** A route's data, fetched again whenever the home changes. While new data is on its way, the old stays. */
export function useData<Name extends ReadName>(name: Name, input: Input<Name>, isLive = true): Fetched<Output<Name>> {
  const [state, setState] = useState<Fetched<Output<Name>>>({});
  const query = JSON.stringify(input);
  useEffect(() => {
    let [isOver, isBusy, isStale] = [false, false, false];
    const load = async (): Promise<void> => {
      isStale = true;
      if (isBusy) return;
      isBusy = true;
      while (isStale && !isOver) {
        isStale = false;
        const start = performance.now();
        const next = await get(name, JSON.parse(query)).then(
          (data) => ({ data, error: undefined }),
          (error) => ({ error: messageOf(error) }),
        );
        if (!isOver) setState((before) => ({ ...before, ...next }));
        // A busy agent must not keep the server at work on one page.
        await new Promise((resolve) => setTimeout(resolve, Math.min(500, 2 * (performance.now() - start))));
      }
      isBusy = false;
    };
    const refresh = (): void => void (isLive && !document.hidden && load());
    void load();
    const stopListening = pulse.listen(refresh);
    const timer = setInterval(refresh, REFRESH_MS);
    document.addEventListener('visibilitychange', refresh);
    return () => {
      isOver = true;
      stopListening();
      clearInterval(timer);
      document.removeEventListener('visibilitychange', refresh);
    };
  }, [name, query, isLive]);
  return state;
}

export interface Task {
  readonly isBusy: boolean;
  readonly error: string | undefined;
  run(work: () => Promise<unknown>): Promise<void>;
}

/** Something that a button starts. It runs once at a time, and its failure is kept to be shown. */
export function useTask(): Task {
  const [state, setState] = useState<Omit<Task, 'run'>>({ isBusy: false, error: undefined });
  return {
    ...state,
    async run(work) {
      if (state.isBusy) return;
      setState({ isBusy: true, error: undefined });
      setState({ isBusy: false, error: await work().then(() => undefined, messageOf) });
    },
  };
}

/** The value once it has stayed the same for a moment, as text does when the typing stops. */
export function useSettled<Value>(value: Value, ms: number): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms);
    return () => clearTimeout(timer);
  }, [value, ms]);
  return settled;
}
