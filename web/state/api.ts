import type { READS, WRITES } from '../../src/doors/dashboard/api.ts';

type Routes = typeof READS & typeof WRITES;
export type ReadName = keyof typeof READS;
export type Input<Name extends keyof Routes> = Parameters<Routes[Name]>[1];
export type Output<Name extends keyof Routes> = ReturnType<Routes[Name]>;

export class ApiError extends Error {
  /** 0: there was no answer. */
  readonly status: number;
  /** By config key. */
  readonly faults: Readonly<Record<string, string>>;

  constructor(message: string, status: number, faults = {}) {
    super(message);
    this.status = status;
    this.faults = faults;
  }
}

/** For a browser with storage switched off, where it lasts as long as this page. */
let keyOfPage = '';

/** The login hands over the key for changes in the address, once. */
export function takeKey(): void {
  const given = /^#key=([\w-]+)$/.exec(location.hash)?.[1];
  if (!given) return;
  history.replaceState(null, '', '/');
  try {
    localStorage.setItem('key', given);
  } catch {
    keyOfPage = given;
  }
}

/** Read each time, since another tab may have logged in to a dashboard that was started again. */
function currentKey(): string {
  try {
    return keyOfPage || (localStorage.getItem('key') ?? '');
  } catch {
    return '';
  }
}

export function queryOf(values: object): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== '');
  return given.length > 0 ? `?${new URLSearchParams(given)}` : '';
}

export function get<Name extends ReadName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  return request(`/api/${name}${queryOf(input)}`, {});
}

export function post<Name extends keyof typeof WRITES>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  const headers = { 'content-type': 'application/json', 'x-carapace-key': currentKey() };
  return request(`/api/${name}`, { method: 'POST', headers, body: JSON.stringify(input) });
}

async function request<Result>(path: string, options: RequestInit): Promise<Result> {
  const response = await fetch(path, options).catch(() => {
    throw new ApiError('The dashboard does not answer. Is `carapace dashboard` still running?', 0);
  });
  const body = await response.json().catch(() => ({}));
  if (!response.ok)
    throw new ApiError(body.error ?? `The dashboard answered ${response.status}.`, response.status, body.faults);
  return body;
}
