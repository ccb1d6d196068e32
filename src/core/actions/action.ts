import { type ActionType, knownTypeFor, type Level } from './action-types.ts';
import { isLoopback } from './hosts.ts';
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
  /** The tool's name. A declared action goes by its type. */
  readonly tool: string;
  /** The name without its server's prefix. */
  readonly shortName?: string | undefined;
  /** `declared`: it is the agent's own account. `built-in`: a host's own tool made it. `unfamiliar`: any other tool did. */
  readonly source: 'declared' | 'built-in' | 'unfamiliar';
  /** What it searches for, if it is a search of the web or of a service. */
  readonly query?: string | undefined;
  readonly argumentBytes: number;
  readonly level: Level;
  readonly effects: readonly Effect[];
}

/** The piece of an action that an effect comes from. */
export interface Part {
  readonly text: string;
  /** For a command: its words, then those of each command that it wraps, down to the one with the effect. */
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
  /** Where they were read out of free text and may not be reached at all: what each list does in place of blocking. */
  readonly doubt?: { readonly allowlist?: 'ask' | 'pass'; readonly blocklist?: 'ask' } | undefined;
}

export interface ContactEffect {
  readonly kind: 'contact';
  readonly part: Part;
  /** Undefined when the action reaches some host and does not say which. */
  readonly host: string | undefined;
  /** The text only looks like a host (`notes.zip`): enough for a blocklist, not for an allowlist. */
  readonly guessed?: boolean;
  /** It stands in prose, where it may be a file's name (`README.md`). An allowlist asks, and does not block. */
  readonly inProse?: boolean;
}

export interface FileEffect extends FileDetail {
  /**
   * `read` discloses the content. `use` hands the file to a program without showing it, as `ssh -i` does with a key.
   * `move` takes it from its place, and `permit` changes its mode or owner.
   */
  readonly kind: 'read' | 'use' | 'write' | 'delete' | 'move' | 'permit';
  readonly part: Part;
  /** Absolute, unless its start is unknown. It may hold wildcards and the marks of `unknown.ts`. */
  readonly path: string;
}

export interface FileDetail {
  /** It reaches everything inside a folder too. */
  readonly recursive?: boolean | undefined;
  /** It is on another machine, or in a running container. */
  readonly remote?: boolean | undefined;
  /** The write keeps what is there. */
  readonly appends?: boolean | undefined;
  /** What is written, where that is known. */
  readonly content?: string | undefined;
  /** For an edit: the text that it takes out and puts in. */
  readonly change?: string | undefined;
  /** The read only makes a copy, at this path. */
  readonly copiedTo?: string | undefined;
  /** The path names a link's target, as `link/` does, and not the link itself. */
  readonly follows?: boolean | undefined;
}

/** A program is started. Its words are the last of the part's layers. */
export interface RunEffect {
  readonly kind: 'run';
  readonly part: Part;
  /** `builtin`: shell syntax in all but name, such as `cd`. `reader`: changes nothing but what its other effects say. */
  readonly nature: 'builtin' | 'reader' | 'other';
  /** It sets a variable that may change what another program does, as `PATH` and `GIT_PAGER` can. */
  readonly steers?: boolean;
}

/** Something that a row of the command tables recognises. */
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

/** What one kind of tool call comes to, before the parts that all calls share are added. */
export interface ActionDetails extends Pick<Action, 'type' | 'target' | 'effects' | 'amount' | 'query'> {
  readonly description?: string;
  /** Default: what the effects make it. */
  readonly level?: Level;
}

/** Whether the effect only looks. */
export function isHarmless(effect: Effect): boolean {
  return effect.kind === 'run' ? effect.nature !== 'other' : effect.kind === 'read' || effect.kind === 'use';
}

/** What a leave to do the whole action has to cover: what it changes, or else the programs that it only looks with. */
export function significantEffects({ effects }: Action): Effect[] {
  const onlyLooks = effects.every(isHarmless);
  return effects.filter((one) => (one.kind === 'run' && (one.steers || onlyLooks)) || !isHarmless(one));
}

export function levelOfEffects(effects: readonly Effect[]): Level {
  const DANGEROUS = ['spend', 'send', 'delete', 'hazard', 'secret'];
  if (effects.some(({ kind }) => DANGEROUS.includes(kind))) return 'danger';
  return effects.every(isHarmless) ? 'safe' : 'warning';
}

/** The types that an action counts as, each with the part that makes it so: `rm` in a command is a `delete_file`. */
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

/** Leave to read a file is not leave to send it away. */
export function mayUpload(effect: Effect, { effects }: Action): boolean {
  return (
    effect.kind === 'read' &&
    effects.some((other) => other.kind === 'send' || (other.kind === 'contact' && !isLoopback(other.host ?? '')))
  );
}
