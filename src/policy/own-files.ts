import type { Action, FileEffect } from '../actions/action.ts';
import { isWithin, type Place } from '../actions/place.ts';
import { object } from './catalogue.ts';
import type { Objection } from './decision.ts';

/** An agent that can edit the rules, or read the secret, is not guarded at all. */
export function judgeOwnFiles(action: Action, place: Place): Objection[] {
  return action.effects.flatMap((effect) =>
    'path' in effect && touchesGuard(effect, place)
      ? object('guard.files', effect, `${effect.part.text} belongs to Carapace, and agents may not touch it.`)
      : [],
  );
}

function touchesGuard(effect: FileEffect, place: Place): boolean {
  const folders = [...place.guardHomes, ...place.guardCode].map((folder) => folder.toLowerCase());
  return [effect.path, place.disk.realPath(effect.path)]
    .map((path) => path.toLowerCase())
    .some((path) =>
      folders.some((folder) => isWithin(path, folder) || (effect.kind === 'delete' && isWithin(folder, path))),
    );
}
