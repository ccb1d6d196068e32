import { fieldsOf } from '../../../text/json.ts';
import type { ProgramCall } from '../../shell/call.ts';
import { isKnown } from '../../unknown.ts';
import { isRehearsal, readCommandLine, valuesOf } from './command-line.ts';
import { readLiteral, scalarOf } from './fields.ts';
import { record, recordMentions, textOfInput } from './record.ts';

const OWN_OPTIONS = `--server --mcp --tool --args --timeout --output --config --root --log-level --save-images --stdio
  --stdio-arg --http-url --env --cwd --name --description --persist --oauth-timeout`;

/** Records the tool call that `mcporter` makes. Returns whether the command only lists tools. */
export function readMcporter(call: ProgramCall): boolean {
  const line = readCommandLine(call.args, { valueOptions: OWN_OPTIONS, isGetopt: true });
  const [first = ''] = line.operands;
  // A first word that looks like a tool needs no `call` before it.
  if (isRehearsal(line) || (first !== 'call' && !/[.(]/.test(first)))
    return /^(?:list|list-tools|describe)$/.test(first) && valuesOf(line, '--stdio').length === 0;
  for (const command of valuesOf(line, '--stdio')) call.runScript(command, { stdin: undefined });
  const words = line.operands.slice(first === 'call' ? 1 : 0);
  const isName = (word: string | undefined): boolean => /^(?:https?:\/\/|[^=:(]+(?:\(|$))/.test(word ?? '');
  const [, selector = '', expression] = /^([^(]*)(\(.*)?$/s.exec(isName(words[0]) ? (words.shift() ?? '') : '') ?? [];
  const args: Record<string, unknown> = {};
  for (const json of [...valuesOf(line, '--args'), ...(expression ? [expression] : [])]) {
    const value = readLiteral(json === '-' ? textOfInput(call) : json);
    Object.assign(args, Array.isArray(value) ? { _: value } : fieldsOf(value));
  }

  let server = valuesOf(line, '--server --mcp').at(-1);
  let tool = valuesOf(line, '--tool').at(-1);
  const [, before, after] = /^(.*)\.([\w-]+)$/s.exec(selector) ?? [];
  if (tool === undefined && after !== undefined && !/^https?:\/\/[^/]*$/.test(selector))
    [server, tool] = [before, after];
  else if (server !== undefined || valuesOf(line, '--stdio --http-url').length > 0) tool ??= selector || undefined;
  else server = selector || undefined;
  if (tool === undefined && isName(words[0])) tool = words.shift();

  const unnamed: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? '';
    const [, key, separator, attached = ''] = /^([\w.-]+)([=:])(.*)$/s.exec(word) ?? [];
    const value = separator === ':' && attached === '' ? (words[++index] ?? '') : attached.trim();
    if (key === undefined) unnamed.push(word);
    else if (key === 'tool' && tool === undefined) tool = value;
    else if (key === 'server' && server === undefined) server = value;
    else args[key] = /^(?:\[.*\]|\{.*\})$/s.test(value) ? readLiteral(value) : scalarOf(value);
  }
  if (unnamed.length > 0) args._ = unnamed;

  const url = valuesOf(line, '--http-url').at(-1) ?? (server?.includes('://') ? server : undefined);
  if (url !== undefined) call.contact(url);
  if (tool === undefined || !isKnown(tool)) recordMentions(call, call.args);
  else record(call, [{ kind: 'call', part: call.part, tool, server: url?.split('/')[2] ?? server, args }]);
  return false;
}
