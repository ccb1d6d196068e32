import { lstatSync, readFileSync, statSync } from 'node:fs';
import { messageOf } from '../../core/text/display.ts';
import { decodeText, encodeText } from '../../core/text/encoding.ts';
import { Refusal } from '../../core/text/refusal.ts';
import { editJson, type JsonMode, parseJson } from './json-text.ts';
import { editToml, parseToml } from './toml-text.ts';
import { isSame, isTable, type Table } from './tree.ts';

export type Format = JsonMode | 'toml';

/** A host's settings file. A missing or blank file is read as empty settings. */
export interface Document {
  readonly path: string;
  readonly format: Format;
  readonly bytes: Buffer | undefined;
  readonly value: Table;
}

// Claude Code keeps its history of projects beside its MCP servers, so that file grows large.
const MAX_BYTES = 32 * 1024 * 1024;

export function readBytes(path: string): Buffer | undefined {
  try {
    if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new Error('it is a link to a file that does not exist');
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (stats.size > MAX_BYTES) throw new Error('it is larger than the limit of 32 MiB');
    return readFileSync(path);
  } catch (error) {
    throw new Refusal(`Cannot read ${path}: ${messageOf(error)}.`);
  }
}

export function readDocument(path: string, format: Format): Document {
  return parseDocument(path, format, readBytes(path));
}

/** The settings in a file, or none if it is faulty. Use it only where something else reports the fault. */
export function readTableOrEmpty(path: string, format: Format): Table {
  try {
    return readDocument(path, format).value;
  } catch {
    return {};
  }
}

export function parseDocument(path: string, format: Format, bytes: Buffer | undefined): Document {
  const text = textOf(bytes, format);
  let value: unknown;
  try {
    value = format === 'toml' ? parseToml(text) : parseJson(text, format);
  } catch (error) {
    // Only the last line of the message is kept. The TOML parser quotes the source above it, which may contain a
    // secret.
    const reason = messageOf(error)
      .split('\n')
      .at(-1)
      ?.replace(/\.?(?: \(\d+:\d+\))?$/, '');
    throw new Refusal(`${path} line ${(error as { line?: number }).line ?? 1} does not parse: ${reason}.`);
  }
  if (!isTable(value)) throw new Refusal(`${path} line 1: the settings must be an object, in { }.`);
  return { path, format, bytes, value };
}

/**
 * The file's bytes, edited to hold `value`. The result is parsed and compared, because a faulty edit could lose
 * settings.
 */
export function rewrite({ path, format, bytes }: Document, value: Table): Buffer {
  const decoded = decodeText(bytes ?? Buffer.alloc(0));
  if (bytes && !encodeText(decoded).equals(bytes)) {
    const line = decoded.text.slice(0, decoded.text.indexOf('\uFFFD')).split('\n').length;
    throw new Refusal(`${path} line ${line} is not UTF-8. Save the file as UTF-8.`);
  }
  const before = textOf(bytes, format);
  const text = format === 'toml' ? editToml(before, value) : editJson(before, format, value);
  const result = encodeText({ ...decoded, text });
  if (isSame(parseDocument(path, format, result).value, value)) return result;
  throw new Refusal(`${path} cannot be edited safely. Look for a key that is written twice.`);
}

function textOf(bytes: Buffer | undefined, format: Format): string {
  const text = bytes ? decodeText(bytes).text : '';
  return format !== 'toml' && text.trim() === '' ? '{}\n' : text;
}
