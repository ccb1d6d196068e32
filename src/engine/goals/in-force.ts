import { resolve } from 'node:path';
import type { Config } from '../../config/spec.ts';
import { type Goals, type Project, projectAt, withProject } from '../../core/focus/goals.ts';
import { memoise } from '../../core/text/memo.ts';
import { openDisk } from '../../store/disk.ts';
import { homedir } from '../../store/home.ts';
import type { Runtime } from '../runtime.ts';

/** Memoised so that it returns the same object each time, which lets values derived from the goals be cached. */
const merged = memoise((anchor: Config['anchor']) => memoise((project: Project) => withProject(anchor, project)));

/** Resolves a folder as written in the config. Links are followed, so that every path to a project matches it. */
export function realFolder(written: string): string {
  return openDisk().realPath(resolve(homedir(), written.replace(/^~(?:\/|$)/, './')));
}

export function projectOf({ anchor }: Config, folder: string | null | undefined): Project | undefined {
  return folder && anchor.projects.length > 0 ? projectAt(anchor.projects, realFolder(folder), realFolder) : undefined;
}

export function goalsIn(config: Config, folder: string | null | undefined): Goals {
  const project = projectOf(config, folder);
  return project ? merged(config.anchor)(project) : config.anchor;
}

/** The goals of the folder that a session began in. They come from the home, and never from the workspace. */
export function goalsOf({ config, store }: Runtime, session: string | undefined): Goals {
  const inForce = config().config;
  const hasProjects = session !== undefined && inForce.anchor.projects.length > 0;
  return goalsIn(inForce, hasProjects ? store.sessions.get(session)?.folder : undefined);
}

/** Returns the project folder whose goals apply to a session, or null if the global goals apply. */
export function projectOfSession({ config, store }: Runtime, session: string): string | null {
  const inForce = config().config;
  const project = inForce.anchor.projects.length > 0 && projectOf(inForce, store.sessions.get(session)?.folder);
  return project ? realFolder(project.folder) : null;
}

/**
 * Stores the goals in force with the session, so that a later change does not alter its grade. Call inside a write
 * transaction.
 */
export function noteGoals(runtime: Runtime, session: string, afterEvent: number): void {
  const { goals, constraints, context, goalCategories, categories } = goalsOf(runtime, session);
  const graded = { goals, priorities: [], constraints, context, goalCategories, categories };
  runtime.store.sessions.noteGoals(session, afterEvent, projectOfSession(runtime, session), graded);
}
