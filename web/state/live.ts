import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../src/core/text/display.ts';
import type { LiveState } from '../../src/doors/dashboard/state-watcher.ts';
import { get, type Input, type Output, type ReadName } from './api.ts';
import { Store } from './store.ts';

/** The server's latest state. It is `lost` when the server has stopped, or no longer accepts this browser's login. */
export const liveState = new Store<LiveState | 'lost' | undefined>(undefined);

/** Data is also fetched at this interval, because some of it, such as the key's age, changes with time alone. */
const REFRESH_MS = 30_000;

/** Browsers allow only six connections to a host, so one tab opens the event stream and broadcasts it to the others. */
export function connectLiveState(): void {
  const tabs = new BroadcastChannel('pulse');
  const update = (next: LiveState | 'lost'): void => {
    if (JSON.stringify(next) !== JSON.stringify(liveState.value)) liveState.set(next);
  };
  let ownsStream = false;
  tabs.onmessage = ({ data }) =>
    data !== 'new tab' ? update(data) : ownsStream && liveState.value && tabs.postMessage(liveState.value);
  tabs.postMessage('new tab');
  const openStream = (release: () => void): void => {
    ownsStream = true;
    const broadcast = (next: LiveState | 'lost'): void => {
      update(next);
      tabs.postMessage(next);
    };
    const events = new EventSource('/api/events');
    events.onmessage = ({ data }) => broadcast(JSON.parse(data));
    events.onerror = () => {
      broadcast('lost');
      if (events.readyState !== EventSource.CLOSED) return;
      // This tab's login has expired. Releasing the lock lets a tab with a newer login take over.
      ownsStream = false;
      release();
    };
  };
  void navigator.locks.request('pulse', () => new Promise<void>(openStream));
}

export interface Fetched<Data> {
  readonly data?: Data | undefined;
  readonly error?: string | undefined;
}

/**
 * Fetches a route's data, and fetches it again whenever the live state changes. The old data stays until the new
 * arrives.
 */
export function useData<Name extends ReadName>(name: Name, input: Input<Name>, isLive = true): Fetched<Output<Name>> {
  const [state, setState] = useState<Fetched<Output<Name>>>({});
  const query = JSON.stringify(input);
  useEffect(() => {
    let [isCancelled, isBusy, isStale] = [false, false, false];
    const load = async (): Promise<void> => {
      isStale = true;
      if (isBusy) return;
      isBusy = true;
      while (isStale && !isCancelled) {
        isStale = false;
        const start = performance.now();
        const next = await get(name, JSON.parse(query)).then(
          (data) => ({ data, error: undefined }),
          (error) => ({ error: messageOf(error) }),
        );
        if (!isCancelled) setState((before) => ({ ...before, ...next }));
        // The pause stops a busy agent's stream of changes from keeping the server fully occupied with one page.
        await new Promise((resolve) => setTimeout(resolve, Math.min(500, 2 * (performance.now() - start))));
      }
      isBusy = false;
    };
    const refresh = (): void => void (isLive && !document.hidden && load());
    void load();
    const stopListening = liveState.listen(refresh);
    const timer = setInterval(refresh, REFRESH_MS);
    document.addEventListener('visibilitychange', refresh);
    return () => {
      isCancelled = true;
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

/** Tracks work that a button starts. Only one run is active at a time, and its error is kept for display. */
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

/** Returns the value once it has stayed the same for `ms`, as text does when the user stops typing. */
export function useDebounced<Value>(value: Value, ms: number): Value {
  const [debounced, setDebounced] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setDebounced(value), ms);
    return () => clearTimeout(timer);
  }, [value, ms]);
  return debounced;
}
