import { type Node, type ParseError, parse } from 'jsonc-parser';
import { decodeText, encodeText } from '../core/text/encoding.ts';
import { Refusal } from '../core/text/refusal.ts';
import { type Field, loosely, pick, suggest } from './fields.ts';
import { type ParsedConfig, parseConfig, withPlainSpaces } from './parse.ts';
import { describeProblem, isError } from './problem.ts';
import { CONFIG, type Config, KEYS } from './spec.ts';
import { replaced, withList } from './splice.ts';

/** The known key that a dotted name stands for. */
export function findKey(dotted: string): { path: string[]; field: Field<unknown> } {
  const path: string[] = [];
  let field: Field<unknown> = CONFIG;
  for (const step of dotted.split('.')) {
    const name = pick(step, Object.keys(field.children ?? {}));
    const child: Field<unknown> | undefined = name === undefined ? undefined : field.children?.[name];
    if (name === undefined || !child)
      throw new Refusal(`"${dotted}" is not a config key. The nearest is ${nearestKey(dotted)}.`);
    path.push(name);
    field = child;
  }
  return { path, field };
}

export function valueAt(config: Config, path: readonly string[]): unknown {
  return path.reduce<unknown>((value, step) => (value as Record<string, unknown>)[step], config);
}

/** The file with one key set. Comments, unknown keys, line ends and encoding stay as they are. */
export function withValue(bytes: Buffer, dotted: string, written: string): Buffer {
  const { path, field } = findKey(dotted);
  const before = parseConfig(bytes);
  if (!before.config)
    throw new Refusal(`${before.problems.map(describeProblem).join('\n')}\nMend that first. Nothing was changed.`);
  const value = canonicalValue(path, field, written);
  const decoded = decodeText(bytes);
  const text = withPlainSpaces(decoded.text);
  const wanted = JSON.stringify(valueAt(configWith(path, value), path));
  const errorsIn = ({ problems }: ParsedConfig): number => problems.filter(isError).length;
  const checked = (edited: string): Buffer | undefined => {
    const result = encodeText({ ...decoded, text: edited });
    const after = parseConfig(result);
    const isRight = after.config && JSON.stringify(valueAt(after.config, path)) === wanted;
    return isRight && errorsIn(after) <= errorsIn(before) ? result : undefined;
  };
  const isAmendable = Array.isArray(value) && errorsIn(before) === 0;
  const result =
    (isAmendable && checked(withList(text, path, (node) => itemIn(node, path, field), value))) ||
    checked(replaced(text, path, value));
  if (result) return result;
  throw new Refusal(
    `${path.join('.')} is written more than once in config.json. Remove the copies. Nothing was changed.`,
  );
}

/** What one item of a list is read as. Null, which no list holds, if that is nothing or several things. */
function itemIn(node: Node, path: readonly string[], field: Field<unknown>): unknown {
  const reading = { guess: false, report() {}, ambiguous() {}, misplaced: () => false };
  const items = field.read(node, path, [], reading) as unknown[];
  return items.length === 1 ? items[0] : null;
}

function canonicalValue(path: readonly string[], field: Field<unknown>, written: string): unknown {
  const errors: ParseError[] = [];
  const json: unknown = parse(written, errors, { allowTrailingComma: true, disallowComments: true });
  const isText = field.schema.type === 'string';
  if (errors.length > 0 && !isText && /^\s*[[{]/.test(written)) {
    throw new Refusal(`${path.join('.')}: the value is not valid JSON. Quote it for the shell, as in '["a", "b"]'.`);
  }
  const value = errors.length > 0 || (isText && typeof json !== 'string') ? written : json;
  const config = configWith(path, value);
  return field.children ? value : valueAt(config, path);
}

/** The defaults with one key set. Refuses a value that would not be read as it stands. */
function configWith(path: readonly string[], value: unknown): Config {
  const nested = path.reduceRight<unknown>((inner, step) => ({ [step]: inner }), value);
  const { config, problems } = parseConfig(Buffer.from(JSON.stringify(nested)));
  const refused = problems.filter(
    (problem) =>
      isError(problem) ||
      (/^(?:security|sandbox)$/.test(path[0] ?? '') && problem.line !== undefined) ||
      problem.message.endsWith('it is ignored'),
  );
  if (config && refused.length === 0) return config;
  throw new Refusal(`${refused.map(({ key, message }) => `${key}: ${message}`).join('\n')}\nNothing was changed.`);
}

function nearestKey(dotted: string): string {
  return KEYS.find((key) => loosely(key).endsWith(`.${loosely(dotted)}`)) ?? suggest(dotted, KEYS);
}
