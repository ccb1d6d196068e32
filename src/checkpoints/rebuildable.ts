import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { list } from '../core/text/fold.ts';
import { openDisk } from '../store/disk.ts';
import { type BytePath, parentOf, toFile, toText } from './byte-path.ts';

const ALWAYS = new Set(
  list(`node_modules bower_components __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox .next .nuxt .svelte-kit .angular
    .turbo .parcel-cache .cache .gradle .dart_tool .stack-work .zig-cache .pnpm-store DerivedData`),
);
/** People also give these names to folders of their own work, so they count only if the project has git ignore them. */
const IF_IGNORED = new Set(list('dist build _build out target obj coverage htmlcov Pods'));
/** The files by which a cache, a Python environment and a CMake build mark their folders. */
const MARKERS = list('CACHEDIR.TAG pyvenv.cfg CMakeCache.txt');
/** With one of these beside its marker, the folder is a project that was built in place. */
const SOURCES = list('.git CMakeLists.txt pyproject.toml setup.py requirements.txt');

/** Whether a folder holds only what a tool can make again. In doubt it does not, since a needless copy costs only space. */
export function isRebuildable(folder: BytePath, names: readonly string[]): boolean {
  const name = folder.slice(folder.lastIndexOf('/') + 1);
  if (folder.includes('/.git/')) return false;
  if (ALWAYS.has(name)) return true;
  const isMarked =
    MARKERS.some((marker) => names.includes(marker)) && !SOURCES.some((source) => names.includes(source));
  return (isMarked || (IF_IGNORED.has(name) && isIgnored(folder))) && !holdsTrackedFiles(toText(folder));
}

/** A placeholder such as `.gitkeep` does not count. */
function holdsTrackedFiles(folder: string): boolean {
  const tracked = openDisk().repositoryOf(folder)?.tracked(folder) ?? [];
  return tracked.some(({ path }) => !basename(path).startsWith('.'));
}

/** Looks only for a line that plainly names the folder, in each `.gitignore` up to the top of its repository. */
function isIgnored(folder: BytePath): boolean {
  const name = folder.slice(folder.lastIndexOf('/') + 1);
  for (let above = parentOf(folder); above !== '/'; above = parentOf(above)) {
    const spellings = [name, `**/${name}`, folder.slice(above.length), folder.slice(above.length + 1)];
    if (linesOf(`${above}/.gitignore`).some((line) => spellings.includes(line.trim().replace(/\/$/, '')))) return true;
    if (existsSync(toFile(`${above}/.git`))) break;
  }
  return false;
}

function linesOf(path: BytePath): string[] {
  try {
    return readFileSync(toFile(path), 'latin1').split('\n');
  } catch {
    return [];
  }
}
