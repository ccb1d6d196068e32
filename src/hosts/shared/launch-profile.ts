import type { Table } from '../../config/documents/tree.ts';

/**
 * What a host needs in order to run under `carapace launch`. Inside, the host's folder is a private one that ends with the
 * launch, and holds only what is listed here. So a file that the host would run later cannot be planted in the real one.
 * Each list has spaces between its entries. Paths are relative to the host's folder, and those of folders end in `/`.
 */
export interface LaunchProfile {
  /** The host's own folder, such as `~/.claude`. */
  readonly folder: string;
  /** Settings, instructions and code, which are shown read-only. `*` stands for part of a name. */
  readonly readOnly: string;
  /** More to show read-only, relative to the user's home. */
  readonly readOnlyInHome?: string;
  /**
   * The files that the host writes into read-only folders as it starts, and fails if it cannot. Each is given by its whole path,
   * with its text. It is made beforehand, if its folder exists.
   */
  readonly startFiles?: Readonly<Record<string, string>>;
  /** Transcripts, which are written in place so that a session can be resumed outside. */
  readonly shared: readonly string[];
  /** State that lasts from one launch in a workspace to the next, and that the host never sees outside. */
  readonly lasting: string;
  /** Files that hold the login. They are kept the same inside and outside, since renewing a token ends the old one. */
  readonly logins: string;
  /** For a host whose login can also make it run code: whether a login that changed inside may replace the real one. */
  isSafeLogin?(before: string, after: string): boolean;
  readonly mixedFile?: MixedFile;
  /** The user's variables that the host gets. `*` stands for part of a name. */
  readonly variables: string;
  /** Variables that are set for it. */
  readonly setVariables: Readonly<Record<string, string>>;
  /** The domains of its model and its login, as in `sandbox.allowedDomains`. */
  readonly domains: string;
  /** Where it looks for updates and sends usage data. These are refused without asking. */
  readonly optionalDomains: string;
  /** Where it looks for news as it starts. The agent may need these too, so they ask once it has made a call. */
  readonly startupDomains: string;
  /** The options with which it shows no prompt, although it has a terminal. */
  readonly headlessOptions?: string;
  /**
   * The arguments that turn the host's own sandbox off, if it would be on and cannot start inside Carapace's. `settings` is as
   * for `modelOf`.
   */
  withoutOwnSandbox?(args: readonly string[], settings: readonly Table[]): string[] | undefined;
  /** Arguments that are put before the user's own. `settings` is as for `modelOf`. */
  leadingArguments?(settings: readonly Table[]): string[];
  /** What the user's own settings add. `settings` holds each of the files that `install` edits, in order. */
  modelOf(settings: readonly Table[]): ModelNeeds;
}

/** A JSON file, in the host's folder or the user's home, that holds both settings and state. The host gets a copy. */
export interface MixedFile {
  readonly path: string;
  /** Leaves out of the copy what belongs to other projects. */
  shown?(settings: Table): Table;
  /** The paths of the keys that are written back to the real file. */
  readonly keptKeys: readonly (readonly string[])[];
}

export interface ModelNeeds {
  /** The addresses of other model servers. Anything that is no URL is left out. */
  readonly urls: readonly unknown[];
  /** The names of the variables that hold their keys. */
  readonly variables?: readonly unknown[];
}

/** Where a launch happens. */
export interface LaunchPlace {
  readonly cwd: string;
  readonly workspace: string;
  /** The repository's main checkout. It differs from the workspace in a linked worktree. */
  readonly mainCheckout: string;
  readonly isInteractive: boolean;
  /** A folder that lasts from one launch in this workspace to the next. */
  readonly cache: string;
}
