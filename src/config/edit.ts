import { type Node, type ParseError, parse, parseTree } from 'jsonc-parser';
import { decodeLosslessly, encodeText } from '../core/text/encoding.ts';
import { Refusal } from '../core/text/refusal.ts';
import { applyChange, type ParsedJson, type PropertyFinder } from './documents/json-editor.ts';
import { closestMatch, type Field, matchChoice, normaliseKey } from './fields.ts';
import { normaliseSpaces, type ParsedConfig, parseConfig } from './parse.ts';
import { describeProblem, isError } from './problem.ts';
import { CONFIG, type Config, KEYS } from './spec.ts';

/** Resolves a dotted name such as `security.mode` to its field. Throws if there is no such key. */
export function findKey(dottedKey: string): { path: string[]; field: Field<unknown> } {
  const path: string[] = [];
  let field: Field<unknown> = CONFIG;
  for (const step of dottedKey.split('.')) {
    const name = matchChoice(step, Object.keys(field.children ?? {}));
    const child: Field<unknown> | undefined = name === undefined ? undefined : field.children?.[name];
    if (name === undefined || !child)
      throw new Refusal(`"${dottedKey}" is not a config key. The nearest is ${nearestKey(dottedKey)}.`);
    path.push(name);
    field = child;
  }
  return { path, field };
}

export function valueAt(config: Config, path: readonly string[]): unknown {
  return path.reduce<unknown>((value, step) => (value as Record<string, unknown>)[step], config);
}

/** The file with one key set. Comments, unknown keys, line endings and encoding stay as they are. */
export function withValue(bytes: Buffer, dottedKey: string, input: string): Buffer {
  const { path, field } = findKey(dottedKey);
  const before = parseConfig(bytes);
  if (!before.config) throw needsRepair(before);
  const { currency } = before.config.security.spendingLimits;
  const value = canonicalValue(path, field, input, currency);
  const decoded = decodeLosslessly(bytes);
  const json = parseForEditing(normaliseSpaces(decoded.text));
  const parents = path.map((_, depth) => nodeAt(json.root, path.slice(0, depth)));
  if (parents.some((parent) => parent && parent.type !== 'object')) throw needsRepair(before);

  const wanted = JSON.stringify(valueAt(configWith(path, value, currency), path));
  const errorCount = ({ problems }: ParsedConfig): number => problems.filter(isError).length;
  const encodeIfCorrect = (text: string): Buffer | undefined => {
    const result = encodeText({ ...decoded, text });
    const after = parseConfig(result);
    const isCorrect = after.config && JSON.stringify(valueAt(after.config, path)) === wanted;
    return isCorrect && errorCount(after) <= errorCount(before) ? result : undefined;
  };
  const canEditItems = Array.isArray(value) && errorCount(before) === 0;
  const replaced = (): string => applyChange(json, nest(path, undefined), nest(path, value));
  const result = (canEditItems && encodeIfCorrect(editItems(json, path, field, value))) || encodeIfCorrect(replaced());
  if (result) return result;
  // A new currency may contradict an amount that is written with its symbol.
  const after = parseConfig(Buffer.from(replaced()));
  if (errorCount(after) > errorCount(before)) throw needsRepair(after);
  throw new Refusal(
    `${path.join('.')} is written more than once in config.json. Remove the copies. Nothing was changed.`,
  );
}

function needsRepair({ problems }: ParsedConfig): Refusal {
  return new Refusal(`${problems.map(describeProblem).join('\n')}\nMend that first. Nothing was changed.`);
}

/**
 * Matches keys as the reader does, so that `per_action` is edited and no `perAction` is added beside it. The reader takes
 * the last of two duplicates and this takes the first, so an edit to a duplicated key fails its check and is refused.
 */
const findProperty: PropertyFinder = (object, key) =>
  object.children?.find((property) => normaliseKey(String(property.children?.[0]?.value)) === normaliseKey(key));

function parseForEditing(text: string): ParsedJson {
  return { text, root: parseTree(text) as Node, findProperty };
}

function nodeAt(root: Node, path: readonly string[]): Node | undefined {
  return path.reduce<Node | undefined>((node, key) => node && findProperty(node, key)?.children?.[1], root);
}

function nest(path: readonly string[], value: unknown): unknown {
  return path.reduceRight<unknown>((inner, key) => ({ [key]: inner }), value);
}

/** Changes a list only where its items differ, so that the comments and unknown keys inside it stay. */
function editItems(json: ParsedJson, path: readonly string[], field: Field<unknown>, items: unknown[]): string {
  const node = nodeAt(json.root, path);
  if (node?.type === 'object') {
    // A lone object is read as a list of one, so it gets its brackets first.
    const [start, end] = [node.offset, node.offset + node.length];
    const text = `${json.text.slice(0, start)}[${json.text.slice(start, end)}]${json.text.slice(end)}`;
    return editItems(parseForEditing(text), path, field, items);
  }
  const current = node?.children?.map((item) => readItem(item, path, field));
  return applyChange(json, nest(path, current), nest(path, items));
}

/** Reads one item of a list. An item that reads as nothing, or as several values, gives null, which no list holds. */
function readItem(node: Node, path: readonly string[], field: Field<unknown>): unknown {
  const context = { guessIntent: false, report() {}, markAmbiguous() {}, reportIfMisplaced: () => false };
  const items = field.read(node, path, [], context) as unknown[];
  return items.length === 1 ? items[0] : null;
}

/** Turns what the user typed, which is JSON or bare text, into the value to store: `$75` becomes `75`. */
function canonicalValue(path: readonly string[], field: Field<unknown>, input: string, currency: string): unknown {
  const errors: ParseError[] = [];
  const json: unknown = parse(input, errors, { allowTrailingComma: true, disallowComments: true });
  const isText = field.schema.type === 'string';
  if (errors.length > 0 && !isText && /^\s*[[{]/.test(input)) {
    throw new Refusal(`${path.join('.')}: the value is not valid JSON. Quote it for the shell, as in '["a", "b"]'.`);
  }
  const value = errors.length > 0 || (isText && typeof json !== 'string') ? input : json;
  const config = configWith(path, value, currency);
  return field.children ? value : valueAt(config, path);
}

/**
 * The default config with one key set. Throws if the value is invalid, or would be ignored or read as something else.
 */
function configWith(path: readonly string[], value: unknown, currency: string): Config {
  const file = nest(path, value) as { security?: { spendingLimits?: object } };
  // Amounts are read in the file's currency, unless the value replaces the section that names it.
  if (file.security && path.length > (path[1] === 'spendingLimits' ? 2 : 1))
    file.security.spendingLimits = { currency, ...file.security.spendingLimits };
  const { config, problems } = parseConfig(Buffer.from(JSON.stringify(file)));
  const refused = problems.filter(
    (problem) =>
      isError(problem) ||
      (/^(?:security|sandbox)$/.test(path[0] ?? '') && problem.line !== undefined) ||
      problem.message.endsWith('it is ignored'),
  );
  if (config && refused.length === 0) return config;
  throw new Refusal(`${refused.map(({ key, message }) => `${key}: ${message}`).join('\n')}\nNothing was changed.`);
}

function nearestKey(dottedKey: string): string {
  return KEYS.find((key) => normaliseKey(key).endsWith(`.${normaliseKey(dottedKey)}`)) ?? closestMatch(dottedKey, KEYS);
}
