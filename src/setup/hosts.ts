import { existsSync } from 'node:fs';
import type { Host } from '../hosts/host.ts';
import { settingsOf } from '../hosts/settings.ts';
import type { HostSettings } from '../hosts/shared/host-settings.ts';
import { findProgram, shellWord } from '../hosts/shared/paths.ts';

/** The variables that choose one of a host's profiles. The usual profile has none. */
export type Profile = Readonly<Record<string, string>>;

/** A host whose settings have been loaded. `profile` is set if they are not the ones that this process's environment chooses. */
export type LoadedHost = Pick<Host, 'name' | 'title'> & HostSettings & { readonly profile?: Profile };

export function loadHosts(hosts: readonly Host[]): LoadedHost[] {
  return hosts.map((host) => ({ name: host.name, title: host.title, ...settingsOf(host) }));
}

/** The command that connects the host in this profile. */
export function installCommand({ name, profile = {} }: LoadedHost, args = name): string {
  const variables = Object.entries(profile).map(([variable, value]) => `${variable}=${value && shellWord(value)} `);
  return `\`${variables.join('')}carapace install ${args}\``;
}

/** Looks for the host's program or its settings. A host that came with an editor or desktop app is not on PATH. */
export function isInstalled(host: LoadedHost, home: string): boolean {
  const isOnPath = host.program !== undefined && findProgram(host.program) !== undefined;
  return isOnPath || [host.folder ?? [], host.files(home).map(({ path }) => path)].flat().some(existsSync);
}
