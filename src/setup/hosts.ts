import { existsSync } from 'node:fs';
import type { Host } from '../hosts/host.ts';
import type { HostSettings } from '../hosts/shared/host-settings.ts';
import { findProgram } from '../hosts/shared/paths.ts';

/** A host whose settings have been loaded. */
export type LoadedHost = Pick<Host, 'name' | 'title'> & HostSettings;

export function loadHosts(hosts: readonly Host[]): Promise<LoadedHost[]> {
  return Promise.all(hosts.map(async ({ name, title, loadSettings }) => ({ name, title, ...(await loadSettings()) })));
}

/** Looks for the host's program or its settings. A host that came with an editor or desktop app is not on PATH. */
export function isInstalled(host: LoadedHost, home: string): boolean {
  const isOnPath = host.program !== undefined && findProgram(host.program) !== undefined;
  return isOnPath || host.files(home).some(({ path }) => existsSync(path));
}
