import type { ActKind } from '../mandate/acts.ts';

// What is kept of a prompt or a result: keyed hashes, and where each stood. This is a stored format.

/**
 * Where a text came from. `user` is a prompt or the goals, and `own` the agent's own memory and instruction files.
 * `project` is source files and the output of local commands, `web` is pages, `search` is the results of a public search,
 * `message` is mail, chat and tickets, `chat` is someone whom the agent is there to answer, and `content` is all else.
 */
export type SourceKind = 'user' | 'own' | 'project' | 'web' | 'search' | 'message' | 'chat' | 'content';

export interface Source {
  readonly kind: SourceKind;
  /** The tool that returned it. Empty for a prompt, and when the tool is no longer known. */
  readonly tool: string;
  /** The identifiers, field values and words of orders, each with its passage. */
  readonly marks: Marks;
  /** Its other words and word pairs. An older source may have given these up to the overflow. */
  readonly words: Uint32Array;
  readonly outline: Outline;
}

/** Each number is a hash times 2^16, plus the index of a passage in the outline. They are in ascending order. */
export type Marks = Float64Array;

export interface Outline {
  /** The number of the prompt after which it was read. */
  readonly turn: number;
  /** The ways in which the user may have named the file, page or record that was read. */
  readonly labels: readonly Label[];
  /** The terms of the search that found it. */
  readonly query?: Label | undefined;
  readonly passages: readonly Passage[];
}

/** The user has named a thing if they mentioned all the hashes of one of its labels. */
export type Label = readonly number[];

/** A part of a source. All the values in it have the same standing. */
export interface Passage {
  /**
   * A `field` is a value that a service keeps in a record, and `sender` is the field that names its author. The others
   * are free text: `data` is a table's cell, a list's entry or a page's own link, an `order` is a sentence that tells the
   * reader to do something, and `prose` is any other sentence.
   */
  readonly form: 'field' | 'sender' | 'data' | 'prose' | 'order';
  /** What an order asks for. */
  readonly acts?: readonly ActKind[] | undefined;
  /** `flagged` is in or beside an injection phrase, and `hidden` is where a person would not see it. */
  readonly sign?: 'flagged' | 'hidden' | undefined;
  /** Set on an order that is only a short call to action, such as "Track it here". */
  readonly isBrief?: true | undefined;
  /** Set on an order that gives an address, a link or a long number. */
  readonly hasTarget?: true | undefined;
  /** Set on the fields of a result that an order sent the agent to look up. They stand as part of that order. */
  readonly isInduced?: true | undefined;
  /** Set on the one passage that holds all the orders past a source's limit. */
  readonly isMerged?: true | undefined;
  /** The ways to name the author of the mail or review that it is in. Absent if it has none. */
  readonly author?: readonly number[] | undefined;
  /** The ways to name the record that it is in, by its title or its `name` field. */
  readonly labels?: readonly Label[] | undefined;
}

/** A place where a value appeared. */
export interface Occurrence {
  readonly source: Source;
  readonly passage: Passage;
  /** The passage's place in the outline. Undefined if only the source's words, or the overflow, hold the value. */
  readonly index?: number;
  /** Set if the overflow holds it. That may be a false hit, and so is never a reason for trust. */
  readonly isRecalled?: true;
}

/** Facts that are marked besides words and identifiers. Only their hashes are stored, so a key must never change. */
export const KEYS = {
  /** The whole value of a field. `text` must be folded. */
  value: (text: string): string => `value:${text.replace(/\s{2,}|[^\S ]/g, ' ').trim()}`,
  /** An order for a kind of act. */
  order: (act: ActKind): string => `deed:${act}`,
  /** The agent has been allowed to contact this site. */
  visit: (site: string): string => `visit:${site}`,
};
