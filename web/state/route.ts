import { queryOf } from './api.ts';
import { Store } from './store.ts';

export interface Route {
  readonly page: string;
  readonly params: Readonly<Record<string, string | undefined>>;
}

function current(): Route {
  const [, page, query] = /^#\/(\w*)(?:\?(.*))?$/.exec(location.hash) ?? [];
  return { page: page || 'overview', params: Object.fromEntries(new URLSearchParams(query)) };
}

export const route = new Store(current());
addEventListener('hashchange', () => route.set(current()));

export function linkTo(page: string, params: object = {}): string {
  return `#/${page}${queryOf(params)}`;
}

/** Stores a page's filters in the URL, without adding a history entry for each keystroke. */
export function setParams(params: Route['params']): void {
  history.replaceState(null, '', linkTo(route.value.page, { ...route.value.params, ...params }));
  route.set(current());
}
