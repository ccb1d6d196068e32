import wrapAnsi from 'wrap-ansi';
import { printable } from '../../core/text/display.ts';
import { RECENT_DAYS } from '../../engine/history/transcripts/find.ts';
import type { HistoryReport } from '../../engine/history/transcripts/replay.ts';
import type { Example, RuleGroup } from '../../engine/history/transcripts/tally.ts';
import type { History } from '../../engine/history/transcripts/transcript.ts';
import { fitted } from './report.ts';
import { paint, paintVerdict, terminalSize } from './style.ts';

const FILES_NOTE = 'Files are judged as they are now, not as they were then.';
const SWITCH_OFF_WARNING = 'Switching a rule off lets every such call through. A `pass` rule is narrower.';
const WHOLE_REPORT_HINT = 'To see the whole report, pipe it: `carapace replay | less`.';
const MAX_EXAMPLES = 5;
const MAX_FAULTS = 2;
/** The command that was typed and the next prompt each take a row. */
const ROWS_OF_THE_SHELL = 2;
const UNLIMITED = Number.POSITIVE_INFINITY;
const INDENT = '  ';

const figure = (count: number): string => count.toLocaleString('en-US');
const counted = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
const listed = (names: readonly string[]): string => new Intl.ListFormat('en-GB').format(names);
const wrapped = (text: string, columns: number): string[] => wrapAnsi(text, columns, { hard: true }).split('\n');

/** What a replay of transcripts found. It is cut to fit a screen, and is whole if there is none. */
export function historyLines(report: HistoryReport, screen?: { columns: number; rows: number }): string[] {
  const columns = screen?.columns ?? UNLIMITED;
  const head = headLines(report).flatMap((line) => wrapped(line, columns));
  const foot = [
    ...notesOn(report, screen ? MAX_FAULTS : UNLIMITED).map(printable),
    'Nothing was run, stored or sent. `carapace replay --json` lists every stop.',
  ].flatMap((line) => wrapped(line, columns));
  const { groups } = report;
  const body = screen
    ? groupsWithin(screen.rows - ROWS_OF_THE_SHELL - head.length - foot.length - 2, groups, columns)
    : bodyLines(groups, groups, UNLIMITED, columns);
  return [...head, '', ...(body.length > 0 ? [...body, ''] : []), ...foot.map((line) => paint('dim', line))];
}

function headLines({ hosts, sessions, calls, asked, blocked, perThousand }: HistoryReport): string[] {
  if (calls === 0) return ['These transcripts hold no tool call.'];
  const titles = listed(hosts.map(({ title }) => title));
  const stops = `${figure(asked + blocked)} (${figure(perThousand)} in 1,000): ${figure(blocked)} blocked and ${figure(asked)} asked`;
  return [
    `${counted(calls, 'call')} in ${counted(sessions, 'session')} of ${titles}.`,
    paint('bold', `Carapace would have interrupted ${asked + blocked === 0 ? 'none' : stops}.`),
  ];
}

/** Shows as many groups as fit, and then as many examples of each. */
function groupsWithin(room: number, groups: readonly RuleGroup[], columns: number): string[] {
  const ranked = inTurns(groups);
  const layout = (count: number, examples: number): string[] => {
    const shown = ranked.slice(0, count);
    const isCut = count < groups.length || shown.some((group) => callsLeftOut(group, examples) > 0);
    return [...bodyLines(groups, shown, examples, columns), ...(isCut ? wrapped(WHOLE_REPORT_HINT, columns) : [])];
  };
  let count = Math.min(groups.length, Math.max(1, room));
  while (count > 1 && layout(count, 1).length > room) count--;
  let examples = MAX_EXAMPLES;
  while (examples > 1 && layout(count, examples).length > room) examples--;
  return layout(count, examples);
}

/** Asks and blocks take turns for the room, so that many rules of one kind cannot crowd out the other. */
function inTurns(groups: readonly RuleGroup[]): RuleGroup[] {
  const asks = groups.filter(({ verdict }) => verdict !== 'block');
  const blocks = groups.filter(({ verdict }) => verdict === 'block');
  return groups.flatMap((_, turn) => [asks[turn], blocks[turn]]).filter((group) => group !== undefined);
}

/** The groups that are not shown are named as far as one line allows, the commonest first. */
function bodyLines(
  groups: readonly RuleGroup[],
  shown: readonly RuleGroup[],
  examples: number,
  columns: number,
): string[] {
  const rest = groups
    .filter((group) => !shown.includes(group))
    .sort((a, b) => b.calls - a.calls)
    .map(({ rule, calls }) => `${rule} (${figure(calls)})`);
  const advisesSwitchingOff = shown.some(({ setting }) => setting === 'security.disabledRules');
  return [
    ...groups.filter((group) => shown.includes(group)).flatMap((group) => groupLines(group, examples, columns)),
    ...(rest.length > 0 ? [fitted(`And ${counted(rest.length, 'more rule')}: ${rest.join(', ')}`, columns)] : []),
    ...(advisesSwitchingOff ? wrapped(SWITCH_OFF_WARNING, columns) : []),
  ];
}

function callsLeftOut({ calls, examples }: RuleGroup, most: number): number {
  return examples.slice(0, most).reduce((left, example) => left - example.calls, calls);
}

function groupLines(group: RuleGroup, most: number, columns: number): string[] {
  const { rule, verdict, calls, advice, examples } = group;
  const width = Math.max(10, columns - INDENT.length);
  const leftOut = callsLeftOut(group, most);
  const title = `${rule}, ${counted(calls, 'call')}${leftOut > 0 ? ` (${figure(leftOut)} not shown)` : ''}`;
  return [
    `${paintVerdict(verdict, verdict === 'block' ? 'Blocked' : 'Asked')}: ${paint('bold', printable(title))}`,
    ...[
      ...reasonLines(examples[0]?.reason ?? '', width),
      ...examples.slice(0, most).map((example) => fitted(exampleText(example), width)),
      ...wrapped(printable(advice), width).map((line) => paint('dim', line)),
    ].map((line) => INDENT + line),
  ];
}

/** At most two lines. A reason often starts by quoting the command, which the next line shows anyway. */
function reasonLines(reason: string, width: number): string[] {
  const [first = '', ...rest] = wrapped(printable(reason.replace(/^`[^`]*` (?=[a-z]+s )/, 'It ')), width);
  return rest.length > 0 ? [first, fitted(rest.join(' '), width)] : [first];
}

function exampleText({ tool, part, calls }: Example): string {
  return `${figure(calls)}× ${tool}${part === '' || part === tool ? '' : `: ${part}`}`;
}

function notesOn({ skipped, faults, groups, asked, blocked }: HistoryReport, most: number): string[] {
  const { unreadable, unknown, compressed } = skipped;
  const hasOverlap = groups.reduce((sum, { calls }) => sum + calls, 0) > asked + blocked;
  const skips = [
    unreadable > 0 && `${counted(unreadable, 'record')} that could not be read`,
    unknown > 0 && `${counted(unknown, 'record')} of an unknown kind`,
    compressed > 0 && `${counted(compressed, 'compressed record')}, for which Carapace needs Node 22.15 or later`,
  ].filter((skip) => skip !== false);
  return [
    ...faults.slice(0, most),
    ...(faults.length > most ? [`${counted(faults.length - most, 'more file')} could not be read.`] : []),
    ...(skips.length > 0 ? [`Skipped ${listed(skips)}.`] : []),
    ...(hasOverlap ? ['A call that several rules stop is listed under each.'] : []),
    FILES_NOTE,
  ];
}

export function historyAsJson(report: HistoryReport): object {
  const { hosts, sessions, calls, asked, blocked, perThousand, groups, skipped } = report;
  return {
    hosts: Object.fromEntries(hosts.map((host) => [host.name, host.calls])),
    sessions,
    calls,
    asked,
    blocked,
    interrupted_per_1000: perThousand,
    rules: groups.map(({ examples: _examples, ...group }) => group),
    skipped: skipped.unreadable + skipped.unknown + skipped.compressed,
    notes: notesOn(report, UNLIMITED),
  };
}

export function noHistoryLines(folders: readonly string[]): string[] {
  return [
    `No transcript of the last ${RECENT_DAYS} days was found in these folders:`,
    ...folders.map((folder) => INDENT + printable(folder)),
    'To replay one that is older or elsewhere: carapace replay FILE',
  ];
}

export function trialOfferLines({ transcripts }: History): string[] {
  const titles = listed([...new Set(transcripts.map(({ host }) => host.title))]);
  const offer =
    `Found ${counted(transcripts.length, 'transcript')} of ${titles} from the last ${RECENT_DAYS} days. ` +
    'Before it connects anything, Carapace can show what it would have stopped in them. Nothing is run, stored or sent.';
  return wrapped(offer, terminalSize().columns);
}
