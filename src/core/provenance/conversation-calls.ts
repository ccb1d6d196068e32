import type { Action, SendEffect } from '../actions/action.ts';
import { leavesOf, nameOfKey } from '../actions/tools/arguments.ts';
import { wordsOfName } from '../actions/tools/names.ts';
import type { ToolCall } from '../actions/tools/tool-call.ts';

/** A call whose result may say who is behind an id. */
export interface Directory {
  readonly isOfDrafts: boolean;
  /** Whether the result is the service's own word about this id, and not a file, a page or a message's body. */
  vouchesFor(id: string): boolean;
}

const ABOUT_PEOPLE =
  / (?:[eg]?mails?|inbox|envelopes?|drafts?|threads?|messages?|chats?|conversations?|channels?|dms?|rooms?|groups?|users?|members?|contacts?|people|directory|slack|discord|telegram|whatsapp|outlook|himalaya|imsg|wacli) /;
const LISTS =
  / (?:list|ls|search|find|lookup|resolve|query|triage|directory|chats|channels|conversations|contacts|users|members|drafts|envelopes?) /;
/** Programs whose operands are text or files, whatever words those hold. */
const NO_SERVICE =
  /^(?:git|gh|npm|npx|pnpm|yarn|make|cargo|go|docker|kubectl|ls|cd|cat|echo|printf|grep|rg|find|mkdir|pytest)$/;
const PASSES_ON = /^(?:cd|head|jq)$/;
const ID_KEY =
  /(?:^|_)(?:message|msg|thread|draft|e?mail|chat|conversation)_?(?:id|ref)$|^(?:id|uid|reply_to|in_reply_to)$/;

const spaced = (names: readonly string[]): string => ` ${names.flatMap((name) => wordsOfName(name)).join(' ')} `;

function commandsOf({ effects }: Action): (readonly string[])[] {
  return effects.flatMap(({ kind, part }) => (kind === 'run' && part.layers ? part.layers.slice(-1) : []));
}

const programOf = ([path = '']: readonly string[]): string => path.slice(path.lastIndexOf('/') + 1);

/** A command's program and subcommands. */
function titleOf(words: readonly string[]): string {
  const program = programOf(words);
  return NO_SERVICE.test(program)
    ? ''
    : spaced([program, ...words.slice(1, 7).filter((word) => /^\+?[a-z][a-z_-]{0,40}$/.test(word))]);
}

/** The program or the MCP server that a call uses. It is empty for a host's own tools. */
export function serviceOf(action: Action): string {
  const commands = commandsOf(action);
  const command = commands.find((words) => ABOUT_PEOPLE.test(titleOf(words))) ?? commands.at(-1);
  const { tool, shortName = tool } = action;
  return (command ? programOf(command) : tool.slice(0, tool.length - shortName.length)).slice(0, 100);
}

/** Undefined for the many calls that have nothing to do with mail, chats or contacts. */
export function directoryOf(call: ToolCall, action: Action): Directory | undefined {
  const commands = commandsOf(action);
  const operation = typeof call.args.action === 'string' ? call.args.action.slice(0, 100) : '';
  const titles = commands.length > 0 ? commands.map(titleOf) : [spaced([call.tool, operation])];
  const title = titles.find((words) => ABOUT_PEOPLE.test(words));
  if (title === undefined) return undefined;
  const isUnmixed =
    !action.effects.some(({ kind }) => kind === 'read') &&
    commands.filter((words) => !PASSES_ON.test(programOf(words))).length <= 1;
  const operands = new Set(commands.length > 0 ? commands.flat() : Object.values(call.args).map(String));
  return {
    isOfDrafts: / drafts? /.test(title),
    vouchesFor: (id) => isUnmixed && (LISTS.test(title) || operands.has(id)),
  };
}

/** The ids that may say where a message goes when the call names no recipient, as a reply or a draft's does. */
export function answeredIdsOf({ part }: SendEffect, args: object): string[] {
  const words = part.layers?.at(-1);
  if (!words)
    return (leavesOf(args) ?? []).flatMap(({ keys, value }) =>
      ID_KEY.test(nameOfKey(keys.at(-1))) ? String(value) : [],
    );
  // The value of another option, such as a body that is just an id, says nothing of the recipient.
  const isId = (index: number): boolean => !/^--?(?:body|text|message|subject|m|b|s)$/.test(words[index - 1] ?? '');
  return words.flatMap((word, index) =>
    /^[^\s]*\d[^\s]*$/.test(word.slice(0, 300)) && isId(index) ? word.replace(/^--[\w-]+=/, '') : [],
  );
}

export function repliesToAll(action: Action, args: object): boolean {
  const flags = Object.entries(args).flatMap(([key, value]) => (value === true ? key : []));
  const words = commandsOf(action).flatMap((command) =>
    command.filter((word) => /^(?:--all|-A|\W{0,2}reply-?all)$/.test(word)),
  );
  return words.length > 0 || / reply (?:to )?all /.test(spaced([action.tool, ...flags]));
}
