import { plural, printable } from '../../core/text/display.ts';
import { formatMoney } from '../../core/text/money.ts';
import type { ResidentStatus, RunningLaunch, StatusResult, UndoStatus } from '../../engine/contract.ts';
import { paintVerdict } from './style.ts';

export function statusLines(
  {
    carapace_version,
    health,
    health_reasons,
    notices,
    resident,
    launches,
    undo,
    security,
    anchor,
    session,
  }: StatusResult,
  home: string,
): string[] {
  const row = (label: string, value: string): string => `${label.padEnd(10)}${value}`;
  const { total_actions: entries, blocked_actions: blocked, unverified_tier1_actions: unverified } = session;
  const unchecked = unverified > 0 ? `, ${plural(unverified, 'risky action')} done without a check` : '';
  const counts = `${entries} log ${entries === 1 ? 'entry' : 'entries'}, ${blocked} blocked${unchecked}`;
  return [
    row('Carapace', `${carapace_version} in ${printable(home)}`),
    row('Health', paintVerdict(health)),
    ...health_reasons.map((reason) => row('', printable(reason))),
    row('Mode', security.mode),
    row(
      'Spending',
      `${formatMoney(security.daily_spend_used, security.currency)} of ${formatMoney(security.daily_spend_limit, security.currency)} today`,
    ),
    row(
      'Goals',
      anchor.has_goals ? `${plural(anchor.goals_configured, 'goal')}, drift: ${anchor.drift_level}` : 'no goals set',
    ),
    row(
      'Session',
      session.session_start
        ? `${printable(session.session_start)}${session.contained ? ' (contained)' : ''}: ${counts}`
        : 'none yet',
    ),
    ...launches.map((launch, at) => row(at === 0 ? 'Contained' : '', launchLine(launch))),
    ...undoLines(undo).map((line, at) => row(at === 0 ? 'Undo' : '', line)),
    row('Resident', residentLine(resident)),
    ...notices.map((notice) => row('Note', printable(notice))),
  ];
}

export function launchLine({ session, pid, program, workspace }: RunningLaunch): string {
  return printable(`${program} in ${workspace}, as session ${session} and process ${pid}`);
}

export function residentLine({ enabled, pid }: ResidentStatus): string {
  if (!enabled) return 'off, so every hook starts Node';
  return pid === null ? 'not running; the next hook starts it' : `running as process ${pid}`;
}

function undoLines({ enabled, used_bytes, limit_bytes, unsaved_files, unsaved_examples }: UndoStatus): string[] {
  if (!enabled) return ['turned off'];
  const unsaved = `no copy of ${plural(unsaved_files, 'file')}, too large or unreadable: ${printable(unsaved_examples.join(', '))}`;
  return [
    `${(used_bytes / 1e6).toFixed(1)} of ${limit_bytes / 1e6} MB used`,
    "not covered: dependencies, build output, caches and a workspace's own .git",
    ...(unsaved_files > 0 ? [unsaved] : []),
  ];
}
