import { applyEdits, findNodeAtLocation, type JSONPath, modify, parseTree, visit } from 'jsonc-parser';
import { fieldsOf, isObject, isTooDeep, TOO_DEEP } from '../../core/text/json.ts';
import { outlineOf } from '../../core/text/json-outline.ts';

export type Json = Readonly<Record<string, unknown>>;

/** A JSON-RPC message. `text` is what gets relayed, so that nothing is lost to parsing, such as a large integer. */
export interface Message {
  readonly text: string;
  readonly body: Json;
  /** The id as JSON text, so that `1` and `"1"` stay distinct. */
  readonly id: string | undefined;
  readonly method: string | undefined;
  readonly params: Json;
  /**
   * Names the limit that the message exceeds, if any. Only its top level has then been read, and it is never relayed.
   */
  readonly excess?: string;
}

export type Request = Message & { readonly id: string; readonly method: string };

export const ERROR = { parse: -32700, request: -32600, params: -32602, internal: -32603 } as const;
export const ENVELOPE = 'io.modelcontextprotocol/';

const ENVELOPE_KEYS = ['jsonrpc', 'id', 'method', 'params', 'result', 'error'];
const CALL_KEYS = ['name', 'arguments', 'uri', 'inputResponses'];

export function isRequest(message: Message): message is Request {
  return message.id !== undefined && message.method !== undefined;
}

/** From 2026-07-28 there is no handshake, and each request states its version. */
export function isStateless({ params }: Message): boolean {
  return fieldsOf(params._meta)[`${ENVELOPE}protocolVersion`] !== undefined;
}

/** Parses the message, or batch of messages, in a line. Undefined unless it is JSON-RPC that all parsers read alike. */
export function readMessages(line: string): Message[] | undefined {
  const text = line.trim();
  if (!/^[[{]/.test(text)) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    if (isTooDeep(value)) return readOutline(outlineOf(text), TOO_DEEP);
    // Some readers end a line at a carriage return, and would find another message inside this one.
    const flat = text.replace(/[\r\n]/g, ' ');
    if (!Array.isArray(value)) return [toValidMessage(flat, value)];
    const items = parseTree(flat)?.children ?? [];
    const batch = items.map(({ offset, length }, at) => toValidMessage(flat.slice(offset, offset + length), value[at]));
    return batch.length > 0 ? batch : undefined;
  } catch {
    return undefined;
  }
}

/** Parses the outline, which is the top level alone, of messages that exceed a limit. */
export function readOutline(outline: string, excess: string): Message[] | undefined {
  return readMessages(outline)?.map((message) => ({ ...message, excess }));
}

function toValidMessage(text: string, body: unknown): Message {
  if (!isObject(body) || !isWellFormed(body)) throw new Error('not a JSON-RPC message');
  // Parsers differ on which of two equal keys counts, so only the one that was read here is passed on.
  const rewritten = JSON.stringify(body);
  return asMessage(rewritten === text || repeatsAKey(text) ? rewritten : text, body);
}

function isWellFormed(body: Json): boolean {
  const { jsonrpc, id, method, params } = body;
  const kinds = ['method', 'result', 'error'].filter((key) => body[key] != null);
  return (
    jsonrpc === '2.0' &&
    kinds.length === 1 &&
    (method === undefined || typeof method === 'string') &&
    (id == null || typeof id === 'string' || typeof id === 'number') &&
    !hasCaseVariant(body, ENVELOPE_KEYS) &&
    !(method !== undefined && hasCaseVariant(fieldsOf(params), CALL_KEYS))
  );
}

/** Whether a key is a case variant of a known one. Go's parser reads `Method` as `method`, and `paramſ` as `params`. */
function hasCaseVariant(object: Json, keys: readonly string[]): boolean {
  const folded = (key: string): string => key.toUpperCase().toLowerCase();
  return Object.keys(object).some((key) => !keys.includes(key) && keys.some((known) => folded(known) === folded(key)));
}

function repeatsAKey(text: string): boolean {
  const open: Set<string>[] = [];
  let repeats = false;
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key) {
      repeats ||= open.at(-1)?.has(key) === true;
      open.at(-1)?.add(key);
    },
  });
  return repeats;
}

function asMessage(text: string, body: Json): Message {
  const method = body.method as string | undefined;
  return { text, body, id: idAt({ text }, ['id'], body.id), method, params: fieldsOf(body.params) };
}

/** Returns an id as JSON text. A large integer is copied from `path` in the source, since parsing has rounded it. */
function idAt({ text }: Pick<Message, 'text'>, path: JSONPath, value: unknown): string | undefined {
  if (value == null) return undefined;
  const tree = typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER ? parseTree(text) : undefined;
  const node = tree && findNodeAtLocation(tree, path);
  return node ? text.slice(node.offset, node.offset + node.length) : JSON.stringify(value);
}

/** Builds a message that the proxy itself sends. */
export function compose(fields: Json, id?: string): Message {
  const rest = JSON.stringify({ jsonrpc: '2.0', ...fields });
  const text = id === undefined ? rest : `{"id":${id},${rest.slice(1)}`;
  return asMessage(text, JSON.parse(text));
}

export function cancellationOf(id: string, reason: string): Message {
  const text = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":${id},"reason":${JSON.stringify(reason)}}}`;
  return asMessage(text, JSON.parse(text));
}

export function cancelledBy(message: Message): string | undefined {
  return message.method === 'notifications/cancelled'
    ? idAt(message, ['params', 'requestId'], message.params.requestId)
    : undefined;
}

/** Sets parameters, removes those given as undefined, and leaves every other byte alone. */
export function withParams(request: Request, changes: Json): Request {
  const text = Object.entries(changes).reduce(
    (edited, [key, value]) => applyEdits(edited, modify(edited, ['params', key], value, {})),
    request.text,
  );
  return { ...request, ...asMessage(text, JSON.parse(text)), id: request.id, method: request.method };
}
