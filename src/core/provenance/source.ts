import type { Marks } from './marks.ts';

/**
 * Where a text came from. `user` is a prompt or the goals, `project` is source files and the output of local commands,
 * `web` is pages and search results, and `content` is everything else, such as mail, documents and records.
 */
export type SourceKind = 'user' | 'project' | 'web' | 'content';

/** One prompt or tool result, reduced to hashes. */
export interface Source {
  readonly kind: SourceKind;
  /** The tool that returned it. Empty for a prompt, and when the tool is no longer known. */
  readonly tool: string;
  /** Undefined for a result that could not be read. Such a result is assumed to hold every value. */
  readonly marks: Marks | undefined;
}

/** A source in which a value appeared. `bits`, from `marks.ts`, say where in the source. */
export interface Occurrence {
  readonly source: Pick<Source, 'kind' | 'tool'>;
  readonly bits: number;
}
