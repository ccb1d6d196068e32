import type { Effect } from '../action.ts';
import { levelOfEffects } from '../action.ts';
import { higherLevel, levelOfType } from '../action-types.ts';
import { sendsTo } from '../declared.ts';
import { findHosts } from '../hosts.ts';
import { destroysData } from '../inline/sql.ts';
import { type Place, resolveToolPath } from '../place.ts';
import { findSecrets } from '../secrets.ts';
import { effectsOfCommand } from '../shell/effects.ts';
import { guessRole, type Leaf, leavesOf } from './arguments.ts';
import type { Described } from './describe.ts';
import { spendingIn } from './money.ts';
import { guessFromName, wordsOfName } from './names.ts';
import type { Role, ToolCall, ToolProfile } from './tool-call.ts';

/** With one of these among the arguments, a path is in someone's service and not on this disk. */
const OF_A_SERVICE = ['owner', 'repo', 'repository', 'bucket', 'project_id', 'drive_id'];
const MOST_DESCRIBED = 1024 * 1024;

/** Describes a tool that no host defines, from its name and arguments, and from the user's profile of it if there is one. */
export function describeUnfamiliar(
  { tool, shortName = tool, args }: ToolCall,
  place: Place,
  profile: ToolProfile | undefined,
): Described {
  const guess = guessFromName(shortName);
  const named = profile?.type ?? guess.type;
  const whole = { text: tool };
  const leaves = leavesOf(args);
  if (!leaves) {
    return {
      type: 'other_sensitive',
      target: tool,
      level: 'danger',
      effects: [{ kind: 'hazard', rule: 'shell.too-large', part: whole, detail: 'it has too many arguments' }],
    };
  }
  const words = wordsOfName(shortName);
  const stated = new Map(Object.entries(profile?.arguments ?? {}));
  const roles = new Map(
    leaves.map((leaf): [Leaf, Role] => [
      leaf,
      stated.get(leaf.keys.join('.')) ?? stated.get(leaf.keys.at(-1) ?? '') ?? guessRole(leaf, named, words),
    ]),
  );
  const isOnThisDisk = !OF_A_SERVICE.some((key) => key in args);
  const effects = [...roles].flatMap(([leaf, role]) =>
    effectsOf(leaf, role, { place, isOnThisDisk, moves: words.includes('move') || words.includes('rename'), args }),
  );

  const pays = named === 'make_purchase' || [...roles.values()].includes('amount');
  const spending = pays ? spendingIn(roles, profile?.moneyUnit) : undefined;
  if (spending) effects.push({ kind: 'spend', ...spending, part: whole });
  if (guess.destroysAWhole && !profile?.type) effects.push({ kind: 'hazard', rule: 'cloud.delete', part: whole });
  const isOnlyAboutFiles =
    effects.length > 0 &&
    effects.every((effect) => 'path' in effect) &&
    isOnThisDisk &&
    (named === 'read' || named === 'file_write');
  const sent = leaves
    .filter((leaf) => roles.get(leaf) !== 'command')
    .map(({ value }) => value)
    .join('\n');
  if (!isOnlyAboutFiles) for (const name of findSecrets(sent)) effects.push({ kind: 'secret', name, part: whole });
  if ((named === 'send_email' || named === 'send_message') && !effects.some(({ kind }) => kind === 'send')) {
    effects.push({
      kind: 'send',
      recipient: { kind: 'name', text: `whomever ${tool} reaches`, name: '' },
      doubt: { allowlist: 'ask' },
      part: whole,
    });
  }

  const type = pays && !profile?.type ? 'make_purchase' : (named ?? 'other');
  const byName = type === 'read' ? 'safe' : type === 'other' ? 'warning' : levelOfType(type);
  const targets = [...roles]
    .filter(([, role]) => !/^(?:none|amount|currency|quantity)$/.test(role))
    .map(([{ value }]) => value);
  return {
    type,
    target: targets.join(', ') || tool,
    description: `${tool} ${JSON.stringify(args)}`.slice(0, MOST_DESCRIBED * 32),
    amount: spending?.amount,
    effects,
    level:
      profile?.level ??
      (levelOfEffects(effects) === 'danger'
        ? 'danger'
        : higherLevel(byName, effects.some(({ kind }) => kind === 'run') ? levelOfEffects(effects) : 'safe')),
  };
}

interface Surroundings {
  readonly place: Place;
  readonly isOnThisDisk: boolean;
  readonly moves: boolean;
  readonly args: ToolCall['args'];
}

function effectsOf({ value, keys }: Leaf, role: Role, { place, isOnThisDisk, moves, args }: Surroundings): Effect[] {
  const text = String(value);
  const part = { text };
  switch (role) {
    case 'recipient':
      return sendsTo(text.slice(0, MOST_DESCRIBED));
    case 'url':
      return findHosts(text.slice(0, MOST_DESCRIBED)).map(({ host }) => ({ kind: 'contact', host, part }));
    case 'command':
      return effectsOfCommand(text, place, { folder: typeof args.cwd === 'string' ? args.cwd : undefined });
    case 'sql':
      return destroysData(text) ? [{ kind: 'hazard', rule: 'database.destroy', part }] : [];
    case 'read':
    case 'write':
    case 'delete': {
      if (!isOnThisDisk && !/^[~/]/.test(text)) return [];
      const kind = role === 'read' && moves && /source|src/i.test(keys.at(-1) ?? '') ? 'move' : role;
      const content = role === 'write' && typeof args.content === 'string' ? args.content : undefined;
      return [
        {
          kind,
          path: resolveToolPath(text.slice(0, 8192), place),
          recursive: kind === 'delete' || kind === 'move',
          content,
          part,
        },
      ];
    }
    default:
      return [];
  }
}
