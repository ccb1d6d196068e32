import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { isWithin, type Place } from '../actions/place.ts';
import { realDisk } from '../store/disk.ts';
import { defaultHomeDir, type Home } from '../store/home.ts';
import { DIST_DIR, PACKAGE_DIR } from './build.ts';

export function placeOf(home: Home, given: string = process.cwd()): Place {
  const cwd = resolve(given);
  const withRealPaths = (paths: string[]): string[] => [...new Set([...paths, ...paths.map(realDisk.realPath)])];
  // Someone who works on Carapace itself must be able to edit its source. What runs stays out of reach.
  const isDeveloping = isWithin(cwd, PACKAGE_DIR) && !PACKAGE_DIR.includes('/node_modules/');
  return {
    cwd,
    userHome: homedir(),
    guardHomes: withRealPaths([home.dir, defaultHomeDir()]),
    guardCode: [isDeveloping ? DIST_DIR : PACKAGE_DIR],
    disk: realDisk,
  };
}
