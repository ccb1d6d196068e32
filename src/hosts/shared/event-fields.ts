import { isObject } from '../../core/text/json.ts';
import { Refusal } from '../../core/text/refusal.ts';
import type { Json } from './hook-protocol.ts';

export function objectAt(json: Json, key: string): Json {
  const value = json[key];
  if (!isObject(value)) throw new Refusal(`"${key}" is missing or is not an object`);
  return value;
}

/** Returns the value of the first key that is present. Throws if there is none, or if it is not a string. */
export function textAt(json: Json, ...keys: string[]): string {
  const value = maybeTextAt(json, ...keys);
  if (value === undefined) throw new Refusal(`"${keys[0]}" is missing`);
  return value;
}

export function maybeTextAt(json: Json, ...keys: string[]): string | undefined {
  const key = keys.find((candidate) => json[candidate] != null);
  const value = key === undefined ? undefined : json[key];
  if (value !== undefined && typeof value !== 'string') throw new Refusal(`"${key}" is not text`);
  return value;
}
