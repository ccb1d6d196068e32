import type { ActionDetails } from '../action.ts';
import { type Effect, levelOfEffects, type Part } from '../action.ts';
import { higherLevel, type Level, levelOfType } from '../action-types.ts';
import { type CallContext, resolveToolPath } from '../context.ts';
import { sendsTo } from '../declared.ts';
import { findHosts } from '../hosts.ts';
import { destroysData } from '../inline/sql.ts';
import { findSecrets } from '../secrets.ts';
import { effectsOfCommand } from '../shell/effects.ts';
import { type Leaf, leavesOf, nameOfKey } from './arguments.ts';
import { argumentsToJudge, resourceUriOf } from './mcp-requests.ts';
import { spendingIn } from './money.ts';
import { guessFromName, wordsOfName } from './names.ts';
import { guessRole, type Tool } from './roles.ts';
import type { Role, ToolCall, ToolProfile } from './tool-call.ts';

/** If a call has one of these arguments, a relative path refers to a remote service and not to this disk. */
const SERVICE_KEYS = ['owner', 'repo', 'repository', 'bucket', 'project_id', 'drive_id'];
const CONTENT_KEY = /^(?:contents?|file_text|new_(?:str|string|text)|repl|replacement|edits|patch|diff)$/;
const QUERY_KEY = /^(?:q|query|search\w*|keywords?)$/;
const MAX_FIELD_LENGTH = 1024 * 1024;

interface CallAnalysis {
  readonly call: ToolCall;
  readonly tool: Tool;
  readonly context: CallContext;
  readonly whole: Part;
  /** The text of every argument except commands, whose own analysis finds what they send. */
  readonly text: string;
}

/** Describes a tool that no host defines, from its name and arguments, and from the user's profile of it if there is one. */
export function describeUnfamiliar(
  call: ToolCall,
  context: CallContext,
  profile: ToolProfile | undefined,
): ActionDetails {
  const { tool: fullName, shortName = fullName, args } = call;
  const whole = { text: fullName };
  const leaves = leavesOf(argumentsToJudge(call));
  if (!leaves) {
    const hazard: Effect = {
      kind: 'hazard',
      rule: 'shell.too-large',
      part: whole,
      detail: 'it has too many arguments',
    };
    return { type: 'other', target: fullName, effects: [hazard] };
  }
  // A tool may do several things and name the operation in an argument, as in `message {action: "read"}`.
  const operation = shortName.endsWith('editor') ? args.command : /[_-]/.test(shortName) ? undefined : args.action;
  const words = [...wordsOfName(typeof operation === 'string' ? operation : ''), ...wordsOfName(shortName)];
  const guess = profile?.type ? { type: profile.type } : guessFromName(words);
  const tool: Tool = {
    type: guess.type,
    name: ` ${words.join(' ')} `,
    carriesContent: Object.keys(args).some((key) => CONTENT_KEY.test(nameOfKey(key))),
  };
  const stated = new Map(Object.entries(profile?.arguments ?? {}));
  const roles = new Map(
    leaves.map((leaf): [Leaf, Role] => [
      leaf,
      stated.get(leaf.keys.join('.')) ?? stated.get(leaf.keys.at(-1) ?? '') ?? guessRole(leaf, tool),
    ]),
  );
  const text = leaves.flatMap((leaf) => (roles.get(leaf) === 'command' ? [] : leaf.value)).join('\n');
  const analysis: CallAnalysis = { call, tool, context, whole, text };

  const pays = tool.type === 'make_purchase' || [...roles.values()].includes('amount');
  // Stripe takes every amount in cents.
  const unit = profile?.moneyUnit ?? (/stripe/i.test(fullName) ? 'cents' : undefined);
  const spending = pays ? spendingIn(roles, unit, / (eth|btc|sol) /.exec(tool.name)?.[1]) : undefined;
  const direct = [...roles].flatMap(([leaf, role]) => effectsOf(leaf, role, analysis));
  const effects: Effect[] = [
    ...direct,
    ...impliedEffects(direct, analysis),
    ...(spending ? [{ kind: 'spend' as const, ...spending, part: whole }] : []),
    ...('destroysAWhole' in guess && guess.destroysAWhole
      ? [{ kind: 'hazard' as const, rule: 'cloud.delete', part: whole }]
      : []),
  ];
  const targets = [...roles].flatMap(([{ value }, role]) =>
    /^(?:none|amount|currency|quantity)$/.test(role) ? [] : value,
  );
  const onlyRuns = targets.length === 1 && [...roles.values()].includes('command');
  return {
    type: pays && !profile?.type ? 'make_purchase' : (tool.type ?? (onlyRuns ? 'shell_command' : 'other')),
    target: resourceUriOf(call) ?? (targets.join(', ') || fullName),
    description: `${fullName} ${JSON.stringify(args)}`,
    amount: spending?.amount,
    query: leaves.find(({ keys }) => QUERY_KEY.test(keys.at(-1) ?? ''))?.value.toString(),
    effects,
    level: levelOf(tool, effects),
  };
}

function levelOf({ type }: Tool, effects: readonly Effect[]): Level {
  const byName = type === 'read' ? 'safe' : type ? levelOfType(type) : 'warning';
  return higherLevel(byName, levelOfEffects(effects));
}

/** Returns the effects of the call as a whole: secrets being sent, and a message that names no recipient. */
function impliedEffects(direct: readonly Effect[], { call, tool, whole, text }: CallAnalysis): Effect[] {
  const staysOnDisk =
    direct.length > 0 && direct.every((effect) => 'path' in effect) && !/ (?:upload|attach|send) /.test(tool.name);
  const secrets = staysOnDisk ? [] : findSecrets(text).map((name): Effect => ({ kind: 'secret', name, part: whole }));
  if ((tool.type !== 'send_email' && tool.type !== 'send_message') || direct.some(({ kind }) => kind === 'send'))
    return secrets;
  const headers =
    typeof call.args.raw === 'string'
      ? Buffer.from(call.args.raw.slice(0, MAX_FIELD_LENGTH), 'base64')
          .toString()
          .split(/\r?\n\r?\n/, 1)[0]
      : '';
  const addressed = [...(headers ?? '').replace(/\r?\n[ \t]/g, ' ').matchAll(/^(?:to|b?cc):(.+)$/gim)].flatMap(
    ([, field = '']) => sendsTo(field),
  );
  const unnamed: Effect = {
    kind: 'send',
    recipient: { kind: 'name', text: `whomever ${call.tool} reaches`, name: '' },
    doubt: { allowlist: 'ask' },
    part: whole,
  };
  return [...secrets, ...(addressed.length > 0 ? addressed : [unnamed])];
}

function effectsOf(
  { value, keys }: Leaf,
  role: Role,
  { call: { args }, tool, context, text: change }: CallAnalysis,
): Effect[] {
  const text = String(value);
  const key = nameOfKey(keys.at(-1));
  const part = { text };
  switch (role) {
    case 'recipient':
      // People write a channel as `#team`, and its API takes `team`.
      return sendsTo(
        /^channel(?:_name)?$/.test(key) && /^[a-z][\w-]*$/.test(text) ? `#${text}` : text.slice(0, MAX_FIELD_LENGTH),
      );
    case 'url':
      return findHosts(text.slice(0, MAX_FIELD_LENGTH))
        .filter(({ explicit }) => explicit || !/\s|\(/.test(text))
        .map(({ host }) => ({ kind: 'contact', host, part }));
    case 'command':
      return effectsOfCommand(text, context, {
        folder: typeof args.cwd === 'string' ? args.cwd : undefined,
        isTyped: !/^(?:commands?|cmd|script)$/.test(key),
      });
    case 'sql':
      return destroysData(text) ? [{ kind: 'hazard', rule: 'database.destroy', part }] : [];
    case 'read':
    case 'write':
    case 'delete': {
      if (SERVICE_KEYS.some((name) => name in args) && !/^[~/]/.test(text)) return [];
      const kind = role === 'read' && / (?:move|rename) /.test(tool.name) && /source|src/.test(key) ? 'move' : role;
      const content = [args.content, args.file_text].find((value) => typeof value === 'string');
      return [
        {
          kind,
          path: resolveToolPath(text.slice(0, 8192), context),
          recursive: kind === 'delete' || kind === 'move',
          content,
          change,
          part,
        },
      ];
    }
    default:
      return [];
  }
}
