import { isObject } from '../../core/text/json.ts';
import { Refusal } from '../../core/text/refusal.ts';
import type { Result } from '../../engine/lifecycle/after-call.ts';
import type { InterceptedCall, Ruling, ToolOperation } from '../../engine/lifecycle/enforce.ts';

export type Json = Readonly<Record<string, unknown>>;

/** A host's event, in terms that all hosts share. */
export type HookEvent = {
  readonly session: string;
  readonly cwd: string | undefined;
} /** `start` also follows a compaction. */ & (
  | { readonly kind: 'start' | 'end' }
  | { readonly kind: 'turn'; readonly prompt: string }
  | { readonly kind: 'before'; readonly call: InterceptedCall }
  | { readonly kind: 'after'; readonly call: InterceptedCall; readonly result: Result; readonly output: unknown }
  /** A result on its way to the model, where that is an event of its own. `isRepeat`: it has been reported already. */
  | { readonly kind: 'shown'; readonly call: InterceptedCall; readonly output: unknown; readonly isRepeat: boolean }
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
  /** The kinds of event whose reply does not reach the model. */
  readonly unheard?: readonly HookEvent['kind'][];
  /** The reply to any other event that has something for the model. */
  inform(event: Json, word: Notice): object;
}

/** What the model is to be told. */
export interface Notice {
  readonly context: string;
  /** Applied to the texts of a tool's result, where the host lets a hook replace them. */
  readonly rewrite?: ((text: string) => string) | undefined;
}

/** The same value, with `rewrite` applied to its longest text and to every other text block. */
export function rewritten(output: unknown, rewrite: (text: string) => string): unknown {
  let longest = '';
  const json = JSON.stringify(output ?? '', (_key, value) => {
    if (typeof value === 'string' && value.length > longest.length) longest = value;
    return value;
  });
  return JSON.parse(json, (key, value) =>
    typeof value === 'string' && (value === longest || key === 'text') ? rewrite(value) : value,
  );
}

/** For a host that can only replace a result with text. Undefined if that would lose something, or change nothing. */
export function rewrittenText(output: unknown, rewrite: Notice['rewrite']): string | undefined {
  const blocks = typeof output === 'string' ? [{ text: output }] : isObject(output) ? output.content : output;
  if (!rewrite || !Array.isArray(blocks) || !blocks.every((block) => typeof block?.text === 'string')) return undefined;
  const text = blocks.map((block) => block.text).join('\n');
  const changed = rewrite(text);
  return changed === text ? undefined : changed;
}

export function contextReply(event: Json, additionalContext: string, more?: object): object {
  return { hookSpecificOutput: { hookEventName: event.hook_event_name, additionalContext, ...more } };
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
export type BuiltInTools = Readonly<Record<string, (args: Json) => ToolOperation | undefined>>;

export function operationOf(tools: BuiltInTools, tool: string, args: Json): ToolOperation | undefined {
  return Object.entries(tools).find(([names]) => names.split(/\s+/).includes(tool))?.[1](args);
}

export const LOOKS = (): ToolOperation => ({ kind: 'look' });

/** A search of file content shows what is under its folder, or what fits its pattern there. */
export function searchOf(folder = '.', pattern?: string): ToolOperation {
  const globs = pattern ? globsIn(pattern) : [];
  return {
    kind: 'read',
    paths: [folder, ...globs.map((glob) => `${folder}/**/${glob}`)],
    recursive: globs.length === 0,
  };
}

const MAX_GLOBS = 2000;

/** Hosts take a list, and braces. Throws where that comes to too many. */
function globsIn(pattern: string): string[] {
  const globs: string[] = [];
  for (const pending = [pattern]; pending.length > 0; ) {
    const text = pending.pop() ?? '';
    const [braces, choices = ''] = /\{([^{}]*)\}/.exec(text) ?? [];
    if (braces) pending.push(...choices.split(',').map((choice) => text.replace(braces, () => choice)));
    else globs.push(text, ...text.split(/[\s,]+/));
    if (pending.length + globs.length > MAX_GLOBS) throw new Refusal('its file pattern has too many choices');
  }
  return [...new Set(globs)].filter(Boolean);
}

/** A prompt without what hooks, or the host's background tasks, put there: the user wrote none of that. */
export function typedIn(event: Json): string {
  const prompt = maybeTextAt(event, 'prompt') ?? '';
  if (/^\s*<(?:task-notification|teammate-message|channel)\b/.test(prompt)) return '';
  return prompt.startsWith('<hook_context>') ? prompt.slice(prompt.indexOf('</hook_context>') + 15) : prompt;
}
