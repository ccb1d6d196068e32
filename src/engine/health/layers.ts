import { existsSync, type Stats, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeLayerFault } from '../../config/layers/combine.ts';
import { isUnusable, type Layer } from '../../config/layers/layer.ts';
import { ORGANISATION_FILE } from '../../config/layers/layers.ts';
import { isIgnored } from '../../config/problem.ts';
import { isWithin } from '../../core/actions/context.ts';
import { REPOSITORY_FILE } from '../../core/policy/files/layer-files.ts';
import { workspaceOf } from '../context.ts';
import { realFolder } from '../goals/in-force.ts';
import type { Runtime } from '../runtime.ts';
import { type LayerReport, layersReport, reportsOn } from '../settings/layers.ts';
import { alert, type Cause, caution } from './cause.ts';

// Agents read health, so nothing here quotes a repository's file.

const SEE_LAYERS = '`carapace config layers` shows what is in force, and every fault.';

export function layerCauses(runtime: Runtime, cwd: string): Cause[] {
  const workspace = workspaceOf(cwd);
  const inForce = runtime.configIn(workspace);
  return [
    ...(inForce.layered?.layers ?? []).flatMap((layer) => [...faultCauses(layer), ...ownerCauses(layer)]),
    ...reportsOn(inForce).flatMap((report) => [...ignoredCauses(report), ...keptCauses(report)]),
    ...nestedCauses(realFolder(cwd), workspace),
  ];
}

/** What waits for trust leaves no protection off, so it is a notice and not a cause. */
export function layerNotices(runtime: Runtime, cwd: string): string[] {
  return layersReport(runtime, cwd)
    .layers.filter((report) => report.loosenings.length > 0 && keptCauses(report).length === 0)
    .map(({ file }) => `${file} has settings that apply only after the user runs \`carapace trust\`.`);
}

function faultCauses(layer: Layer): Cause[] {
  if (!layer.current?.isFaulty) return [];
  const [cause, effect] = isUnusable(layer)
    ? [alert, 'Until it is mended, every action but a read asks.']
    : [caution, 'Its last good restrictions stay in force.'];
  const problem = `The ${layer.name}'s rules are faulty: ${describeLayerFault(layer)}. ${effect}`;
  return [cause('layer-faulty', 'Rules faulty', problem, SEE_LAYERS)];
}

/** Whether anyone but root can write it: as its owner, through its group, or because all can. */
export function isWritableByOthers({ uid, mode }: Pick<Stats, 'uid' | 'mode'>): boolean {
  return uid !== 0 || (mode & 0o022) !== 0;
}

function ownerCauses({ file }: Layer): Cause[] {
  const isOpen = (path: string): boolean => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats !== undefined && isWritableByOthers(stats);
  };
  if (file !== ORGANISATION_FILE || ![file, dirname(file)].some(isOpen)) return [];
  const fix = 'Have an administrator make it and its folder writable by root alone.';
  return [caution('layer-writable', 'Rules writable', `${file} can be changed by others than root.`, fix)];
}

function ignoredCauses({ file, ignored, problems }: LayerReport): Cause[] {
  const doubt = problems.find(isIgnored);
  return [
    ...ignored.slice(0, 3).map(({ key, line, why }) => `${file} line ${line}: ${key} is ignored: ${why}.`),
    ...(doubt ? [`${file} line ${doubt.line}: a key is unknown, or written twice.`] : []),
  ].map((problem) => caution('layer-setting-ignored', 'Setting ignored', problem, SEE_LAYERS));
}

function keptCauses({ file, state, kept, is_each_accepted }: LayerReport): Cause[] {
  if (kept.length === 0 || is_each_accepted) return [];
  const [what, edit] = state === 'gone' ? ['is not there', 'a deletion'] : ['lacks some restrictions', 'an edit'];
  const problem = `${file} ${what} now, so the earlier rules that an agent worked under stay in force. The cause can be a switch of branch, a pull or ${edit}.`;
  const fix = 'Run `carapace trust` to see the difference and accept it, or put the earlier version back.';
  return [caution('layer-weakened', 'Earlier rules kept', problem, fix)];
}

function nestedCauses(folder: string, workspace: string): Cause[] {
  if (folder === workspace || !isWithin(folder, workspace)) return [];
  const file = join(folder, REPOSITORY_FILE);
  const problem = `${file} is not read, because it is not at the top of the workspace.`;
  const fix = `Move its rules into ${join(workspace, REPOSITORY_FILE)}.`;
  return existsSync(file)
    ? [caution('layer-nested', 'Rules not read', problem, fix)]
    : nestedCauses(dirname(folder), workspace);
}
