/**
 * What the rules must know of one agent host, so that an agent cannot switch the guard off through it. Each host's
 * folder supplies this, and it reaches the core in the call's context.
 */
export interface HostProtection {
  /** The files in which `carapace install` puts hooks or wraps servers, relative to the user's home. */
  readonly hookFiles: readonly string[];
  /** The host's settings, in the home or in a project, as the path patterns of `policy/files/sensitive.ts`. */
  readonly settings: string;
  /** Where the host keeps its login, as such patterns. */
  readonly credentials?: string;
  /** The folder of a project's own settings. The sandbox creates it if it is absent, so that it can be read-only. */
  readonly projectFolder?: string;
  readonly standingFiles?: StandingFiles;
  /**
   * The variables that move the host's settings. Each gives the path, relative to the user's home, whose place it takes.
   */
  readonly settingsVariables?: Readonly<Record<string, string>>;
  readonly commandLine?: HostCommandLine;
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
  readonly program: string;
  /** Arguments that switch its hooks or plugins off. */
  readonly disablesGuard: readonly string[];
  /** Arguments that start it with its safety prompts off. */
  readonly skipsPrompts: readonly string[];
  /** Where its `mcp` command saves servers, relative to the user's home. */
  readonly serverFile: string;
}
