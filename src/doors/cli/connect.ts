import { createInterface } from 'node:readline';
import { messageOf, printable } from '../../core/text/display.ts';
import { Refusal } from '../../core/text/refusal.ts';
import { recentHistory } from '../../engine/history/transcripts/find.ts';
import {
  applyPlan,
  type Direction,
  endResident,
  installedAmong,
  type Plan,
  planFor,
  profilesFor,
  recordPlan,
  type Target,
  withServersToWrap,
} from '../../setup/install.ts';
import { trialOfferLines } from '../views/history.ts';
import { findingLines, outcomeLines, planLines } from '../views/install.ts';
import { showHistory } from './history.ts';
import { EXIT, print, tell, withRuntime } from './io.ts';

export interface ChangeOptions {
  readonly yes?: boolean;
  readonly dryRun?: boolean;
}

export { installedAmong, withServersToWrap };

export function hasTerminal(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}

/** Shows the change to each profile, and makes it once the user agrees. False if they refused one. */
export async function changeHost(direction: Direction, target: Target, options: ChangeOptions): Promise<boolean> {
  const profiles = profilesFor(direction, target);
  const changed = profiles.filter((host) => {
    const { changes, isOnlyReceipt } = planFor(direction, host, target);
    return changes.length > 0 || isOnlyReceipt;
  });
  let isAgreed = true;
  // Each plan is made afresh, because what the last profile leaves to remove depends on the ones before it.
  for (const host of changed.length > 0 ? changed : profiles.slice(0, 1))
    isAgreed = (await changeProfile(planFor(direction, host, target), options)) && isAgreed;
  return isAgreed;
}

async function changeProfile(plan: Plan, options: ChangeOptions): Promise<boolean> {
  const { direction } = plan;
  const { title } = plan.host;
  if (plan.steps.length === 0) {
    const standing = plan.isIdle ? 'has no MCP server for Carapace to wrap' : 'is already connected';
    const state = direction === 'install' ? standing : 'is not connected';
    print(`${title} ${state}. Nothing was changed.`, ...outcomeLines(plan));
    if (direction === 'uninstall' && !options.dryRun) endResident(plan);
    if (direction === 'install') printObstacles(plan);
    return true;
  }
  print(...planLines(plan), ...outcomeLines(plan));
  if (options.dryRun) {
    print('This is a dry run. Nothing was changed.');
    return true;
  }
  if (!options.yes && !hasTerminal())
    throw new Refusal('There is no terminal to confirm on, so nothing was changed. Add --yes to go ahead.');
  if (!options.yes && !(await confirm(`${direction === 'install' ? 'Connect' : 'Disconnect'} ${title}?`))) {
    print(`${title} was left as it is.`);
    return false;
  }
  await (direction === 'install' ? connect(plan) : disconnect(plan));
  return true;
}

/** One host's faulty settings do not keep the others from being connected. */
export async function offerHosts(names: readonly string[], options: ChangeOptions): Promise<void> {
  for (const name of names) {
    print('');
    try {
      // Wrapping changes how the user's own servers start, so it is never part of an offer.
      await changeHost('install', { name, proxy: false }, options);
    } catch (error) {
      tell(`carapace: ${messageOf(error)}`);
      process.exitCode = EXIT.error;
    }
  }
}

/** Lets the user see what the rules would have done to their own history, before any host is changed. */
export async function offerTrialThenHosts(names: readonly string[], options: ChangeOptions): Promise<void> {
  const history = await recentHistory();
  if (history.transcripts.length > 0) {
    print('', ...trialOfferLines(history));
    if (await confirm('Replay them now?', { byDefault: true })) {
      print('');
      await showHistory(history, {});
      // The next host's changes would push the result off the screen.
      if (!(await confirm('Go on to connect your agents?'))) {
        print('No agent was connected. Run `carapace init` again when you are ready.');
        return;
      }
    }
  }
  await offerHosts(names, options);
}

/** The home is opened first: hooks on a home that does not open would refuse every call. */
async function connect(plan: Plan): Promise<void> {
  await withRuntime((runtime) => {
    printBackups(applyPlan(plan));
    recordPlan(runtime, plan);
  });
  const { title, nextSteps } = plan.host;
  print(
    `${title} is set up. Left for you:`,
    ...[...nextSteps, 'Check with `carapace doctor`.'].map((step) => `  - ${step}`),
  );
  printObstacles(plan);
}

/** This is the way out of a damaged home, so it does not depend on the log. */
async function disconnect(plan: Plan): Promise<void> {
  printBackups(applyPlan(plan));
  endResident(plan);
  print(`${plan.host.title} is disconnected. Restart it. Your rules and log stay in ${printable(plan.home.dir)}.`);
  try {
    await withRuntime((runtime) => recordPlan(runtime, plan));
  } catch (error) {
    tell(`This could not be recorded in the log. ${messageOf(error)}`);
  }
}

function printBackups(folder: string | undefined): void {
  if (folder) print(`The earlier files are in ${printable(folder)}.`);
}

function printObstacles({ host }: Plan): void {
  const lines = host.obstacles(process.cwd()).flatMap(findingLines);
  if (lines.length > 0) print(`${host.title} may not be guarded until this is mended:`, ...lines);
}

/** Anything but a yes is a no, the end of input included. */
export function confirm(question: string, { byDefault = false } = {}): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    terminal.on('close', () => resolve(false));
    terminal.on('SIGINT', () => {
      terminal.close();
      process.kill(process.pid, 'SIGINT');
    });
    terminal.question(`${question} ${byDefault ? '[Y/n]' : '[y/N]'} `, (answer) => {
      resolve(answer.trim() === '' ? byDefault : /^y(?:es)?$/i.test(answer.trim()));
      terminal.close();
    });
  });
}
