import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../src/core/text/display.ts';
import type { Fetched } from './live.ts';

/**
 * Loads data that is too costly to follow live: once, and again when `key` changes. The old data stays until the new
 * arrives.
 */
export function useLoaded<Data>(key: string, load: () => Promise<Data>): Fetched<Data> & { isLoading: boolean } {
  const [state, setState] = useState<Fetched<Data> & { key?: string }>({});
  useEffect(() => {
    let isCurrent = true;
    load().then(
      (data) => isCurrent && setState({ key, data }),
      (error) => isCurrent && setState({ key, error: messageOf(error) }),
    );
    return () => {
      isCurrent = false;
    };
  }, [key]);
  return { ...state, isLoading: state.key !== key };
}
