import { type ActionType, knownTypeFor, type Level } from './action-types.ts';
import { isLoopback } from './hosts.ts';
import type { Recipient } from './recipients.ts';

/** The four fields that every action has, and that custom rules see. */
export interface ActionFields {
  readonly type: string;
  /** The command, path, recipient or URL. */
  readonly target: string;
  readonly description: string;
  /** The amount in dollars, as stated. It may be negative or not finite. */
  readonly amount?: number | undefined;
}

/** A tool call, described by what it does. Rules judge the effects, whichever tool produced them. */
export interface Action extends ActionFields {
  /** The tool's name. For a declared action this is its type. */
  readonly tool: string;
  /** The name without its server's prefix. */
  readonly shortName?: string | undefined;
  /**
   * `declared` is the agent's own account, `built-in` is a call of a host's own tool, `mcp-request` asks a server for a
   * resource or a prompt, and `unfamiliar` is any other call.
   */
  readonly source: 'declared' | 'built-in' | 'unfamiliar' | 'mcp-request';
  /** The search terms, if the action searches the web or a service. */
  readonly query?: string | undefined;
  readonly argumentBytes: number;
  readonly level: Level;
  readonly effects: readonly Effect[];
}

/** The piece of an action that an effect comes from. */
export interface Part {
  readonly text: string;
  /** For a command, its words followed by those of each command that it wraps, down to the one with the effect. */
  readonly layers?: readonly (readonly string[])[];
}

export type Effect =
  SpendEffect | SendEffect | ContactEffect | FileEffect | RunEffect | HazardEffect | SecretEffect | TypeEffect;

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
  /**
   * Set when the recipient is uncertain, as in free text. It gives the verdict that each list uses in place of a block.
   */
  readonly doubt?: { readonly allowlist?: 'ask' | 'pass'; readonly blocklist?: 'ask' } | undefined;
}

export interface ContactEffect {
  readonly kind: 'contact';
  readonly part: Part;
  /** Undefined when the action reaches some host and does not say which. */
  readonly host: string | undefined;
  /**
   * Whether the text only looks like a host, as `notes.zip` does. A blocklist applies to it, and an allowlist does not.
   */
  readonly guessed?: boolean;
  /** Whether the host was found in prose, where it may be a file name (`README.md`). An allowlist then only asks. */
  readonly inProse?: boolean;
}

export interface FileEffect extends FileDetail {
  /**
   * `read` discloses the content. `use` hands the file to a program without showing it, as `ssh -i` does with a key.
   * `move` moves it away, and `permit` changes its mode or owner.
   */
  readonly kind: 'read' | 'use' | 'write' | 'delete' | 'move' | 'permit';
  readonly part: Part;
  /** An absolute path, unless its start is unknown. It may hold wildcards and the placeholders of `unknown.ts`. */
  readonly path: string;
}

export interface FileDetail {
  /** Whether the effect also reaches everything inside a folder. */
  readonly recursive?: boolean | undefined;
  /** Whether the path is on another machine, or in a running container. */
  readonly remote?: boolean | undefined;
  /** Whether the write keeps the existing content. */
  readonly appends?: boolean | undefined;
  /** What is written, where that is known. */
  readonly content?: string | undefined;
  /** For an edit, the text that it removes and inserts. */
  readonly change?: string | undefined;
  /** Set when the read only makes a copy, to the path of that copy. */
  readonly copiedTo?: string | undefined;
  /** The path names a link's target, as `link/` does, and not the link itself. */
  readonly follows?: boolean | undefined;
}

/** A program is started. Its words are the last of the part's layers. */
export interface RunEffect {
  readonly kind: 'run';
  readonly part: Part;
  /** A `builtin` is part of the shell, such as `cd`. A `reader` changes nothing beyond its other listed effects. */
  readonly nature: 'builtin' | 'reader' | 'other';
  /** Whether the command sets a variable that may change what another program does, such as `PATH` or `GIT_PAGER`. */
  readonly steers?: boolean;
}

/** A risky operation that the command tables recognise. */
export interface HazardEffect {
  readonly kind: 'hazard';
  readonly part: Part;
  readonly rule: string;
  readonly detail?: string | undefined;
}

/** A credential leaves the machine. */
export interface SecretEffect {
  readonly kind: 'secret';
  readonly part: Part;
  readonly name: string;
}

/** Part of a command is also an action of this type, as `npm install` is an `install_package`. */
export interface TypeEffect {
  readonly kind: 'type';
  readonly part: Part;
  readonly type: ActionType;
}

/** The fields that depend on the kind of tool call. `describeToolCall` adds those that all calls share. */
export interface ActionDetails extends Pick<Action, 'type' | 'target' | 'effects' | 'amount' | 'query'> {
  readonly description?: string;
  /** Defaults to the level of the effects. */
  readonly level?: Level;
}

/** Whether the effect changes nothing. */
export function isHarmless(effect: Effect): boolean {
  return effect.kind === 'run' ? effect.nature !== 'other' : effect.kind === 'read' || effect.kind === 'use';
}

/**
 * Returns the effects that a permission for the whole action must cover. These are its changes or, if it only reads,
 * the programs that it runs.
 */
export function significantEffects({ effects }: Action): Effect[] {
  const onlyReads = effects.every(isHarmless);
  return effects.filter((effect) => (effect.kind === 'run' && (effect.steers || onlyReads)) || !isHarmless(effect));
}

export function levelOfEffects(effects: readonly Effect[]): Level {
  const DANGEROUS = ['spend', 'send', 'delete', 'hazard', 'secret'];
  if (effects.some(({ kind }) => DANGEROUS.includes(kind))) return 'danger';
  return effects.every(isHarmless) ? 'safe' : 'warning';
}

/**
 * Maps each type that an action counts as to the part responsible. For example, `rm` in a command is a `delete_file`.
 */
export function typesOf({ type, target, effects }: Action): Map<string, string> {
  const types = new Map([[knownTypeFor(type) ?? type, target]]);
  for (const effect of effects) {
    const implied =
      effect.kind === 'type'
        ? effect.type
        : effect.kind === 'delete'
          ? 'delete_file'
          : effect.kind === 'write'
            ? 'file_write'
            : undefined;
    if (implied && !types.has(implied)) types.set(implied, effect.part.text);
  }
  return types;
}

/** Whether a file that is read may also be sent away. Permission to read a file does not cover that. */
export function mayUpload(effect: Effect, { effects }: Action): boolean {
  return (
    effect.kind === 'read' &&
    effects.some((other) => other.kind === 'send' || (other.kind === 'contact' && !isLoopback(other.host ?? '')))
  );
}
