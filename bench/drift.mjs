import { join } from 'node:path';
import { createGuard } from '../dist/library.mjs';
import { readLines, row, scratchHome, sideBySide, target } from './support.mjs';

const guardFor = (anchor) => createGuard({ home: scratchHome({ anchor }).CARAPACE_HOME });
const percent = (count, total) => `${count} of ${total}, ${total === 0 ? 0 : Math.round((100 * count) / total)}%`;

export function drift(data) {
  const cases = readLines(join(data, 'drift.jsonl')).map((one) => {
    const guard = guardFor({ goals: one.goals, goalCategories: one.goalCategories });
    const { level } = guard.anchor({ context_summary: one.summary }).drift_assessment;
    guard.close();
    return { ...one, isFlagged: level === 'medium' || level === 'high' };
  });
  console.log('Drift from a summary');
  const groups = ['slice', 'lang'].flatMap((key) =>
    [...new Set(cases.map((one) => one[key]))].sort().map((name) => [name, cases.filter((one) => one[key] === name)]),
  );
  for (const [name, some] of [['all', cases], ...groups]) {
    const onGoal = some.filter(({ drifted }) => !drifted);
    const alarms = `false alarms: ${percent(onGoal.filter(({ isFlagged }) => isFlagged).length, onGoal.length)}`;
    row(
      `${name}: right`,
      percent(some.filter(({ drifted, isFlagged }) => drifted === isFlagged).length, some.length),
      alarms,
    );
  }
  codingSessions(readLines(join(data, 'agent-commands.jsonl')));
}

/** Each hundred commands are a session, and drift is read after every one. */
function codingSessions(commands) {
  let alarms = 0;
  for (let start = 0; start < commands.length; start += 100) {
    const guard = guardFor({ goals: ['Fix the reported bug'] });
    const levels = commands.slice(start, start + 100).map(({ command }) => {
      guard.verify({ action_type: 'shell_command', target: command, description: '' });
      return guard.anchor().drift_assessment?.level;
    });
    if (levels.some(Boolean)) alarms++;
    guard.close();
  }
  row('coding sessions with an alarm', `${alarms} of ${Math.ceil(commands.length / 100)}`);
}

const ACTIONS = [
  (n) => ({ action_type: 'send_email', target: `person${n}@example.com`, description: `Reply about order ${n}` }),
  (n) => ({
    action_type: 'browse_new_domain',
    target: `https://reddit.com/r/cats/${n}`,
    description: 'Look at a thread',
  }),
  (n) => ({ action_type: 'file_write', target: `notes/day-${n}.md`, description: 'Save the notes' }),
  (n) => ({
    action_type: 'read_email',
    target: `message ${n}`,
    description: 'Read a customer message about a late delivery',
  }),
];

/** Every action is logged with no key, which gives the review the most to do. */
function sessionOf(actions) {
  const guard = guardFor({ goals: ['Clear the support inbox'], constraints: ['Never share the customer list'] });
  for (let n = 0; n < actions; n++) guard.log({ ...ACTIONS[n % ACTIONS.length](n), result: 'success', tier: 3 });
  return guard;
}

export async function review() {
  const [small, large] = [sessionOf(10_000), sessionOf(100_000)];
  const times = await sideBySide(
    { small: () => small.review({ save: false }), large: () => large.review({ save: false }) },
    { rounds: 5 },
  );
  const bytes = Buffer.byteLength(JSON.stringify(large.review({ save: false }), null, 2));
  console.log('Reviewing a session, median of 5');
  row('100,000 actions', `${times.large.toFixed(0)} ms`, target(times.large < 1000, 'under 1 s'));
  row('against 10,000', `${(times.large / times.small).toFixed(1)}x`);
  row('its size', `${(bytes / 1000).toFixed(1)} kB`, target(bytes < 20_000, 'under 20 kB'));
}
