/**
 * What the rules must know of one agent host, so that an agent cannot switch the guard off through it. Each host's
 * folder supplies this, and it reaches the core in the call's context.
 */
export interface HostProtection {
  /** The files in which `carapace install` puts hooks or wraps servers, relative to the user's home. */
  readonly hookFiles: readonly string[];
  /**
   * The host's settings and the code that it loads, in the home or in a project, as the path patterns of
   * `policy/files/sensitive.ts`.
   */
  readonly settings: string;
  readonly harmlessSettings?: HarmlessSettings;
  /** Where the host keeps its login, as such patterns. */
  readonly credentials?: string;
  /**
   * The folders of a project's own settings, with spaces between them. The sandbox creates one that is absent, so that it can
   * be read-only.
   */
  readonly projectFolders?: string;
  readonly standingFiles?: StandingFiles;
  /**
   * The variables that move the host's settings. Each gives the path, relative to the user's home, whose place it takes.
   * The one that moves the most specific folder around the hook file comes first.
   */
  readonly settingsVariables?: Readonly<Record<string, string>>;
  /** The name after which people call the folders of the host's other profiles: `claude` for `~/.claude-work`. */
  readonly profileStem?: string;
  /** The variable that chooses a profile by its name. */
  readonly profileVariable?: string;
  readonly commandLine?: HostCommandLine;
}

/**
 * The changes to a host's settings that loosen nothing and run no code. Each field lists dotted keys with spaces between
 * them. `*` stands for part of one key. `key=a|b` covers only those values, among which `<text>`, `<count>` and `<flag>`
 * stand for any string, positive integer or boolean. `key[]` is a list of strings.
 */
export interface HarmlessSettings {
  /** The files that hold these keys, as a pattern for a path in lower case. */
  readonly files: RegExp;
  /** These may be set, changed or removed. With no values given, that covers all that is under the key. */
  readonly free: string;
  /** These lists may have items added, and these keys may be set to the values given. */
  readonly addable: string;
  /** These lists may have items removed, and these keys may be removed whole. */
  readonly removable: string;
  /** The top-level keys under which the order of keys decides what is allowed, so that moving one is a change too. */
  readonly ordered?: string;
  /** For a host that ignores an invalid file: the keys that a table must have. */
  readonly required?: Readonly<Record<string, readonly string[]>>;
}

/**
 * The files that a host loads as memory, instructions, rules, commands, subagents or skills. Each field lists paths with
 * spaces between them. `*` stands for part of a name and `**` for any folders. A final `/` covers all that is inside.
 */
export interface StandingFiles {
  /** In any folder of a project. */
  readonly anywhere?: string;
  /** Only at the top of the workspace, since the names are common elsewhere. */
  readonly atRoot?: string;
  readonly inHome?: string;
}

/** The host's own program, as an agent might run it. Arguments are in the notation of `shell/forms.ts`. */
export interface HostCommandLine {
  /** The program's name, and the name of its package where `npx` knows it by another. */
  readonly programs: readonly string[];
  /** Arguments that switch its hooks or plugins off. */
  readonly disablesGuard: readonly string[];
  /** Variables that switch its hooks off, each with the values that do so. */
  readonly disablingVariables?: Readonly<Record<string, RegExp>>;
  /** Arguments that start it with other settings than the user's. */
  readonly loadsSettings: readonly string[];
  /** The option that chooses a profile by its name. */
  readonly profileOption?: string;
  /** The options whose value is settings, as a JSON object or as one `key=value` of TOML. */
  readonly overrides?: { readonly options: string; readonly format: 'json' | 'toml' };
  /** Arguments that start it with its safety prompts off. */
  readonly skipsPrompts: readonly string[];
  /** The subcommands that start no agent and change no setting, as a pattern for the start of the arguments. */
  readonly startsNoAgent: RegExp;
  /** Where its `mcp` command saves servers, relative to the user's home. */
  readonly serverFile: string;
}

/** The names of the variables that choose which settings a host reads. */
export function choosingVariables({ settingsVariables = {}, profileVariable }: HostProtection): string[] {
  return Object.keys(settingsVariables).concat(profileVariable ?? []);
}
