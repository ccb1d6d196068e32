import type { Result } from '../../guard/after-call.ts';
import type { Doing, InterceptedCall, Ruling } from '../../guard/enforce.ts';
import { Refusal } from '../../text/refusal.ts';

export type Json = Readonly<Record<string, unknown>>;

/** A host's event, in terms that all hosts share. */
export type HookEvent = { readonly session: string; readonly cwd: string | undefined } & (
  | { readonly kind: 'start' | 'turn' | 'end' }
  | { readonly kind: 'before'; readonly call: InterceptedCall }
  | { readonly kind: 'after'; readonly call: InterceptedCall; readonly result: Result }
  | { readonly kind: 'answered'; readonly request: number; readonly answer: 'allow' | 'always' | 'reject' }
);

export interface Host {
  /** Its own prompt shows our reason, and denies when nobody is there. */
  readonly canAsk: boolean;
  readonly tools: BuiltInTools;
  /** Undefined for an event that Carapace has no use for. Throws if one that it needs is malformed. */
  read(event: Json): HookEvent | undefined;
  /** A pass has no reply: saying "allow" would skip the host's own checks. */
  reply(ruling: Exclude<Ruling, { kind: 'pass' }>): object;
}

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function objectAt(json: Json, key: string): Json {
  const value = json[key];
  if (!isObject(value)) throw new Refusal(`"${key}" is missing or is not an object`);
  return value;
}

/** The first of these keys that is present. It must be text. */
export function textAt(json: Json, ...keys: string[]): string {
  const value = maybeTextAt(json, ...keys);
  if (value === undefined) throw new Refusal(`"${keys[0]}" is missing`);
  return value;
}

export function maybeTextAt(json: Json, ...keys: string[]): string | undefined {
  const key = keys.find((one) => json[one] != null);
  const value = key === undefined ? undefined : json[key];
  if (value !== undefined && typeof value !== 'string') throw new Refusal(`"${key}" is not text`);
  return value;
}

/** What each of a host's own tools does. Keys may list several names. */
export type BuiltInTools = Readonly<Record<string, (args: Json) => Doing | undefined>>;

export function doingOf(tools: BuiltInTools, tool: string, args: Json): Doing | undefined {
  return Object.entries(tools).find(([names]) => names.split(/\s+/).includes(tool))?.[1](args);
}

export const LOOKS = (): Doing => ({ kind: 'look' });

/** A search of file content shows what is under its folder, or what fits its pattern there. */
export function searchOf(folder = '.', pattern?: string): Doing {
  return { kind: 'read', paths: pattern ? [folder, `${folder}/**/${pattern}`] : [folder], recursive: !pattern };
}
