import type { Level } from './action-types.ts';
import type { Recipient } from './recipients.ts';

/** The four fields that every action has, and that custom rules see. */
export interface ActionFields {
  readonly type: string;
  /** The command, path, recipient or URL. */
  readonly target: string;
  readonly description: string;
  /** Dollars, as stated: it may be negative or not finite. */
  readonly amount?: number | undefined;
}

/** A tool call, described by what it does. Rules judge the effects, whichever tool produced them. */
export interface Action extends ActionFields {
  readonly level: Level;
  readonly effects: readonly Effect[];
}

/** The piece of an action that an effect comes from. */
export interface Part {
  readonly text: string;
}

export type Effect = SpendEffect | SendEffect | ContactEffect | FileEffect;

export interface SpendEffect {
  readonly kind: 'spend';
  readonly part: Part;
  readonly amount: number | undefined;
  /** Set when the action's own words disagree with the amount. */
  readonly doubt?: { readonly kind: 'price' | 'currency'; readonly text: string } | undefined;
}

export interface SendEffect {
  readonly kind: 'send';
  readonly part: Part;
  readonly recipient: Recipient;
}

export interface ContactEffect {
  readonly kind: 'contact';
  readonly part: Part;
  /** Undefined when the action reaches some host and does not say which. */
  readonly host: string | undefined;
  /** The text only looks like a host (`notes.zip`): enough for a blocklist, not for an allowlist. */
  readonly guessed?: boolean;
}

export interface FileEffect {
  readonly kind: 'read' | 'write' | 'delete';
  readonly part: Part;
  /** Absolute, with `~` and `..` resolved. */
  readonly path: string;
}
