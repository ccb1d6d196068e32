import type { ActionDetails } from '../action.ts';
import { type Effect, levelOfEffects, type Part } from '../action.ts';
import { higherLevel, type Level, levelOfType } from '../action-types.ts';
import { type CallContext, resolveToolPath } from '../context.ts';
import { findHosts } from '../hosts.ts';
import { destroysData } from '../inline/sql.ts';
import { effectsOfMail, sendsTo, sendsToUnnamed } from '../messages.ts';
import { findSecrets } from '../secrets.ts';
import { effectsOfCommand } from '../shell/effects.ts';
import { type Leaf, leavesOf, nameOfKey } from './arguments.ts';
import { argumentsToJudge, resourceUriOf } from './mcp-requests.ts';
import { spendingIn } from './money.ts';
import { guessFromName, wordsOfName } from './names.ts';
import { type ChosenBehaviour, chooseAction, overlay, type Role, type ToolProfile } from './profile.ts';
import { guessRole, type Tool } from './roles.ts';
import { knownProfileOf } from './servers/index.ts';
import type { ToolCall } from './tool-call.ts';

/** If a call has one of these arguments, a relative path refers to a remote service and not to this disk. */
const SERVICE_KEYS = ['owner', 'repo', 'repository', 'bucket', 'project_id', 'drive_id'];
const CONTENT_KEY = /^(?:contents?|file_text|new_(?:str|string|text)|repl|replacement|edits|patch|diff)$/;
const QUERY_KEY = /^(?:q|query|search\w*|keywords?)$/;
const MAX_FIELD_LENGTH = 1024 * 1024;

interface CallAnalysis {
  readonly call: ToolCall;
  readonly tool: Tool;
  readonly profile: ChosenBehaviour;
  readonly context: CallContext;
  readonly whole: Part;
  /** The text of every argument except commands, whose own analysis finds what they send. */
  readonly text: string;
}

/** Describes a tool that no host defines, from its name and arguments, and from the user's profile of it if there is one. */
export function describeUnfamiliar(
  call: ToolCall,
  context: CallContext,
  userProfile: ToolProfile | undefined,
): ActionDetails {
  const profile = chooseAction(overlay(call.profile ?? knownProfileOf(call) ?? {}, userProfile ?? {}), call.args);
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
  const words = [
    ...wordsOfName(profile.unknownAction ?? (typeof operation === 'string' ? operation : '')),
    ...wordsOfName(shortName),
  ];
  const guess = profile.type ? { type: profile.type } : guessFromName(words);
  const tool: Tool = {
    type: guess.type,
    name: ` ${words.join(' ')} `,
    carriesContent: Object.keys(args).some((key) => CONTENT_KEY.test(nameOfKey(key))),
  };
  const stated = new Map(Object.entries(profile.arguments ?? {}));
  const roles = new Map(
    leaves.map((leaf): [Leaf, Role] => [
      leaf,
      stated.get(leaf.keys.join('.')) ?? stated.get(leaf.keys.at(-1) ?? '') ?? stated.get('*') ?? guessRole(leaf, tool),
    ]),
  );
  const text = leaves.flatMap((leaf) => (roles.get(leaf) === 'command' ? [] : leaf.value)).join('\n');
  const analysis: CallAnalysis = { call, tool, profile, context, whole, text };

  const pays = tool.type === 'make_purchase' || [...roles.values()].includes('amount');
  // Stripe takes every amount in cents.
  const unit = profile.moneyUnit ?? (/stripe/i.test(fullName) ? 'cents' : undefined);
  const spending = pays ? spendingIn(roles, unit, / (eth|btc|sol) /.exec(tool.name)?.[1]) : undefined;
  const direct = [...roles].flatMap(([leaf, role]) => effectsOf(leaf, role, analysis));
  const effects: Effect[] = [
    ...direct,
    ...impliedEffects(direct, analysis),
    ...profileEffects(profile, roles, whole),
    ...(spending ? [{ kind: 'spend' as const, ...spending, part: whole }] : []),
    ...('destroysAWhole' in guess && guess.destroysAWhole
      ? [{ kind: 'hazard' as const, rule: 'cloud.delete', part: whole }]
      : []),
  ];
  const targets = [...roles].flatMap(([{ value }, role]) =>
    /^(?:none|amount|currency|quantity|message|mail|code|item|page|typed)$/.test(role) ? [] : value,
  );
  const onlyRuns = targets.length === 1 && [...roles.values()].includes('command');
  return {
    type: pays && !profile.type ? 'make_purchase' : (tool.type ?? (onlyRuns ? 'shell_command' : 'other')),
    target: resourceUriOf(call) ?? (targets.join(', ') || fullName),
    description: `${fullName} ${JSON.stringify(args)}`,
    amount: spending?.amount,
    query: leaves.find(({ keys }) => QUERY_KEY.test(keys.at(-1) ?? ''))?.value.toString(),
    effects,
    level: profile.level ?? levelOf(tool, effects),
  };
}

/** Returns the effects that a profile states of the call as a whole. */
function profileEffects(
  { deletes, loosens, onPage }: ChosenBehaviour,
  roles: ReadonlyMap<Leaf, Role>,
  part: Part,
): Effect[] {
  const valuesOf = (wanted: Role): string[] =>
    [...roles].flatMap(([{ value }, role]) => (role === wanted ? String(value) : []));
  const effects: Effect[] = [];
  if (deletes === 'whole') effects.push({ kind: 'hazard', rule: 'cloud.delete', part });
  else if (deletes)
    effects.push({ kind: 'erase', part, count: valuesOf('item').length || 1, isMailForGood: deletes !== 'items' });
  if (loosens) effects.push({ kind: 'loosen', part, change: loosens, subject: valuesOf('subject')[0] });
  if (onPage) {
    const content = [...valuesOf('typed'), ...valuesOf('code')].join('\n') || undefined;
    effects.push({
      kind: 'page',
      part,
      act: onPage,
      page: valuesOf('page')[0],
      control: valuesOf('control')[0],
      content,
    });
  }
  return effects;
}

function levelOf({ type }: Tool, effects: readonly Effect[]): Level {
  const byName = type === 'read' ? 'safe' : type ? levelOfType(type) : 'warning';
  return higherLevel(byName, levelOfEffects(effects));
}

/** Returns the effects of the call as a whole: secrets being sent, and a message that names no recipient. */
function impliedEffects(direct: readonly Effect[], { call, tool, profile, whole, text }: CallAnalysis): Effect[] {
  const staysOnDisk =
    direct.length > 0 && direct.every((effect) => 'path' in effect) && !/ (?:upload|attach|send) /.test(tool.name);
  const secrets = staysOnDisk ? [] : findSecrets(text).map((name): Effect => ({ kind: 'secret', name, part: whole }));
  if ((tool.type !== 'send_email' && tool.type !== 'send_message') || direct.some(({ kind }) => kind === 'send'))
    return secrets;
  const { raw } = call.args;
  const addressed = typeof raw === 'string' ? effectsOfMail(raw.slice(0, MAX_FIELD_LENGTH), whole) : [];
  const isAddressed = addressed.some(({ kind }) => kind === 'send') || profile.repliesByDefault;
  return [...secrets, ...addressed, ...(isAddressed ? [] : [sendsToUnnamed(call.tool, whole)])];
}

function effectsOf(
  { value, keys }: Leaf,
  role: Role,
  { call: { args }, tool, context, whole, text: change }: CallAnalysis,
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
    case 'message':
      return [{ kind: 'message', part: whole, content: text }];
    case 'mail':
      return effectsOfMail(text.slice(0, MAX_FIELD_LENGTH), whole);
    case 'code':
      return findHosts(text.slice(0, MAX_FIELD_LENGTH))
        .filter(({ explicit }) => explicit)
        .map(({ host, text: url }) => ({ kind: 'contact', host, part: { text: url } }));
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
