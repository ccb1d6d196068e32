import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { type Format, readDocument } from '../config/documents/document.ts';
import type { Table } from '../config/documents/tree.ts';
import { messageOf } from '../core/text/display.ts';
import type { ServerDialect } from '../setup/wrapping.ts';
import type { Entry } from './entries.ts';
import type { HookDialect } from './hook-entries.ts';

export interface SettingsFile {
  readonly path: string;
  readonly format: Format;
  readonly entries: readonly Entry[];
  /** Present if the file lists MCP servers. */
  readonly servers?: ServerDialect;
}

/** A fault leaves a host unguarded or unusable. A warning does not, or cannot be confirmed. */
export interface Diagnostic {
  readonly id: string;
  readonly severity: 'fault' | 'warning';
  readonly problem: string;
  readonly fix: string;
}

export interface Host {
  readonly name: string;
  readonly title: string;
  /** The command whose presence shows that the host is installed. */
  readonly program?: string;
  readonly hooks?: HookDialect;
  /** Whether a plugin takes the place of hooks. With neither, only the host's MCP servers can be guarded. */
  readonly hasPlugin?: true;
  /** What only the user can do, once the files are written. */
  readonly nextSteps: readonly string[];
  /** The files to edit for a Carapace home. The first holds the hooks or the plugin. */
  files(home: string): readonly [SettingsFile, ...SettingsFile[]];
  /** Settings, the user's or those of the project at `cwd`, that keep the host from calling Carapace. */
  obstacles(cwd: string): Diagnostic[];
}

export const fault = (id: string, problem: string, fix: string): Diagnostic => ({
  id,
  severity: 'fault',
  problem,
  fix,
});
export const warning = (id: string, problem: string, fix: string): Diagnostic => ({
  ...fault(id, problem, fix),
  severity: 'warning',
});

export function pathFromEnv(name: string): string | undefined {
  const value = process.env[name]?.trim();
  return value ? resolve(value.replace(/^~(?=\/|$)/, homedir)) : undefined;
}

/** Never from a relative folder, which would be whatever project the user stands in. */
export function findProgram(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, name)).find(isRunnable);
}

export function isRunnable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The places from `cwd` upwards where a project may keep a file. The user's home is no project. */
export function projectFiles(cwd: string, name: string): string[] {
  if (cwd === homedir() || cwd === dirname(cwd)) return [];
  return [join(cwd, name), ...projectFiles(dirname(cwd), name)];
}

/** A fault for each setting that `switchesIn` names in each file. */
export function hookSwitches(
  paths: readonly string[],
  format: Format,
  switchesIn: (settings: Table) => readonly (string | false)[],
): Diagnostic[] {
  return [...new Set(paths)].flatMap((path) => {
    try {
      return switchesIn(readDocument(path, format).value)
        .filter((setting) => setting !== false)
        .map((setting) => fault('hooks-off', `${path} switches Carapace off: ${setting}.`, 'Remove that setting.'));
    } catch (error) {
      return [warning('settings-unreadable', messageOf(error), 'Mend the file, so that it can be checked.')];
    }
  });
}
