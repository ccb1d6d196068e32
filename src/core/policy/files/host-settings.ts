import { isWithin } from '../../actions/context.ts';
import { switchesHooksOff } from '../../actions/settings-changes.ts';
import { isKnown } from '../../actions/unknown.ts';
import { hasWildcard } from '../../actions/wildcards.ts';
import { quoted } from '../catalogue.ts';
import { holdsGuardHook, losesGuardEntries } from './guard-entries.ts';
import { compareSettings, isIdleCopy, leavesContentAlone } from './harmless-edits.ts';
import type { PathCase } from './path-case.ts';
import type { Fault } from './places.ts';
import { hookFiles, isHostSetting } from './sensitive.ts';

const REMOVES_HOOKS = /\bdel\W[^)]{0,40}(?:hooks|plugin)|hooks\W{1,6}(?:null|\{\}|\[\]|d\b)|carapace/i;
/** Hosts run none of these, though they lie among hooks and plugins. Instructions in them have rules of their own. */
const NOT_CODE = /\.(?:md|txt|log|jsonl|bak[-.\d]{0,30}|png|jpe?g|svg)$|\/(?:\.gitignore|\.gitkeep|license)$/;

export function judgeHostSettings(pathCase: PathCase): Fault | undefined {
  const { effect, action, context, spellings } = pathCase;
  const isOnlyFolder = effect.kind === 'write' && /\/\.\w+$/.test(effect.path) && !effect.path.endsWith('.json');
  if (isOnlyFolder || !spellings.some((path) => isHostSetting(path, context) && !NOT_CODE.test(path))) return undefined;
  if (leavesContentAlone(effect)) return undefined;
  const comparison = compareSettings(pathCase);
  if (comparison?.isHarmless) return undefined;
  const content = effect.content !== undefined && isKnown(effect.content) ? effect.content : undefined;
  if (switchesHooksOff(content ?? effect.change ?? action.target) || removesGuard(pathCase, content))
    return ['guard.hooks', "would switch an agent host's hooks off, or take a server from behind the proxy"];
  if (isIdleCopy(pathCase, comparison)) return undefined;
  const what = comparison?.riskyKey
    ? `${quoted({ text: comparison.riskyKey })} in an agent host's settings`
    : "an agent host's settings, hooks or plugins";
  return ['host.settings', `changes ${what}`];
}

function removesGuard(
  { effect, action, context, userHome, spellings }: PathCase,
  content: string | undefined,
): boolean {
  const hookFile = hookFiles(context).find((file) =>
    spellings.some((path) => isWithin(`${userHome}/${file.toLowerCase()}`, path)),
  );
  const isExact = isKnown(effect.path) && !hasWildcard(effect.path);
  const usual = isExact ? undefined : hookFile && context.disk.readText(`${context.userHome}/${hookFile}`);
  const current = context.disk.readText(effect.path) ?? usual ?? '';
  // A profile that the user made by copying another holds the hook too.
  if (hookFile === undefined && !(holdsGuardHook(current) && !isWithin(effect.path, context.workspace))) return false;
  if (effect.kind !== 'write') return true;
  if (content === undefined) return REMOVES_HOOKS.test(effect.change ?? action.target);
  return losesGuardEntries(current, effect.appends ? current + content : content);
}
