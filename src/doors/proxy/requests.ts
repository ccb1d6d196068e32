import { fieldsOf, inKeyOrder, isObject } from '../../core/text/json.ts';
import { type InterceptedCall, withInput } from '../../engine/lifecycle/index.ts';
import type { Json, Request } from './message.ts';

/** A request that makes the server do something, or hand something over, as the name and arguments of a call. */
export interface Invocation extends Pick<InterceptedCall, 'mcpRequest'> {
  readonly name: string;
  readonly args: Json;
}

/** Reads each method's parameters as a call. A reader returns undefined if the parameters have the wrong shape. */
const INVOCATIONS: Readonly<Record<string, (params: Json) => Invocation | undefined>> = {
  'tools/call': ({ name, arguments: args }) =>
    typeof name === 'string' && isObject(args ?? {}) ? { name, args: fieldsOf(args) } : undefined,
  'prompts/get': ({ name, arguments: args }) =>
    typeof name === 'string'
      ? { name: 'get_prompt', args: { name, arguments: args }, mcpRequest: 'prompt' }
      : undefined,
  'resources/read': ({ uri }) =>
    typeof uri === 'string' ? { name: 'read_resource', args: { uri }, mcpRequest: 'resource' } : undefined,
  'tasks/update': ({ taskId }) => ({ name: 'update_task', args: { taskId } }),
};

export function isInvocation(method: string | undefined): boolean {
  return method !== undefined && Object.hasOwn(INVOCATIONS, method);
}

export function invocationIn({ method, params }: Request): Invocation | undefined {
  return INVOCATIONS[method]?.(params);
}

export function isSameInvocation(first: Request, second: Request): boolean {
  const identify = (request: Request): string => JSON.stringify([request.method, invocationIn(request)], inKeyOrder);
  return identify(first) === identify(second);
}

/** Collects the fields of a client's answers to a server's questions. `responses` is keyed by question. */
export function inputIn(responses: unknown): Json {
  return Object.entries(fieldsOf(responses)).reduce<Json>((input, [key, response]) => {
    const { content } = fieldsOf(response);
    // A form's only field is often just called `value`, and then the question's key says what it is.
    const { value = isObject(content) ? undefined : content, ...fields } = fieldsOf(content);
    return withInput(withInput(input, fields), value === undefined ? {} : { [key]: value });
  }, {});
}
