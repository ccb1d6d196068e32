import type { Format } from '../../config/documents/document.ts';
import type { Table } from '../../config/documents/tree.ts';
import type { Diagnostic } from './diagnostics.ts';
import type { Entry } from './entries.ts';
import type { CommandHooks } from './hook-entries.ts';

/** How Carapace is put into a host's settings, and how `doctor` checks them. */
export interface HostSettings {
  /** The command whose presence shows that the host is installed. */
  readonly program?: string;
  /** A folder whose presence shows that too. */
  readonly folder?: string;
  /** Set for a host with hooks whose MCP servers `install` also puts behind the proxy, without being told to. */
  readonly wrapsByDefault?: boolean;
  /** Set for a host that starts Carapace as a command hook. */
  readonly commandHooks?: CommandHooks;
  /** Set for a host that loads a plugin. It names the plugin's folder, both in the package and in Carapace's home. */
  readonly pluginFolder?: string;
  /** Absent for a host that has no hooks. */
  readonly canary?: Canary;
  /** Set for a host that skips a hook until the user has trusted it. */
  readonly needsTrust?: boolean;
  /** The steps that the user must take after the files are written. */
  readonly nextSteps: readonly string[];
  /** The files to edit for a Carapace home. The first holds the hooks or the plugin. */
  files(home: string): readonly [SettingsFile, ...SettingsFile[]];
  /** Finds the user or project settings that keep the host from calling Carapace. */
  obstacles(cwd: string): Diagnostic[];
  /** Finds the hooks that the host's own records show it to skip. It starts no process. `lastCall` is when the host last called. */
  skippedHooks?(settings: Table, lastCall: number): Diagnostic[];
  /** Further checks of a connected host, which may start it. `settings` is the content of its first file. */
  examine?(settings: Table, cwd: string): Diagnostic[] | Promise<Diagnostic[]>;
}

/** How `doctor` puts a test call to the hook, and reads the reply as strictly as the host does. */
export interface Canary {
  event(tool: string, cwd: string): object;
  /** The reason, if the reply is a denial. */
  denialIn(reply: unknown): unknown;
}

export interface SettingsFile {
  readonly path: string;
  readonly format: Format;
  readonly entries: readonly Entry[];
  /** Present if the file lists MCP servers. */
  readonly servers?: ServerDialect;
}

/** A settings file, by its path from the user's home or from the folder in which desktop programs keep their data. */
export interface ServerFile {
  readonly base: 'home' | 'app-data';
  readonly path: string;
  /** The key under which the file lists its servers. */
  readonly table: string;
}

/** Describes where a settings file lists MCP servers, and which keys it uses for them. */
export interface ServerDialect {
  /** The keys that lead to each table of servers. `*` stands for every key. */
  readonly tables: readonly (readonly string[])[];
  /** The key of a remote server's HTTP headers. Default: `headers`. */
  readonly headersKey?: string;
  /** Whether a `url` with no transport beside it means the old SSE transport. */
  readonly defaultsToSse?: boolean;
}
