import { join } from 'node:path';
import { loadSource } from './support.mjs';

const AGENTS = ['claude-code', 'codex', 'gemini', 'support-bot'];
const DAYS = 90;
const SESSION_ACTIONS = 500;
const ACTIONS = [
  (n) => ['shell_command', `npm test -- --grep "case ${n}" packages/part-${n % 977}`, 'Run the tests', 'warning'],
  (n) => ['read', `src/feature-${n % 4099}/module-${n % 61}.ts`, 'Read', 'safe'],
  (n) => ['file_write', `src/feature-${n % 4099}/module-${n % 53}.ts`, 'Edit', 'warning'],
  (n) => ['browse_new_domain', `https://docs.example/guide/${n.toString(36)}`, 'Look up the guide', 'warning'],
  (n) => ['send_email', `person${n}@example.com`, `Reply about order ${n}`, 'danger'],
];

/**
 * Gives a home this many actions over 90 days, in graded sessions of 500. Each is a decision and, unless it was blocked, an
 * outcome. They go through the real chain, in large transactions, which is many times quicker than checking each.
 */
export async function fillLog({ HOME, CARAPACE_HOME }, actions) {
  const { contextProvider, describeDeclared, openRuntime, reviewEnded, storedEntry } = await loadSource('large-log', [
    'core/actions/declared.ts',
    'engine/context.ts',
    'engine/goals/review.ts',
    'engine/redaction.ts',
    'engine/runtime.ts',
  ]);
  const start = Date.now() - DAYS * 86_400_000;
  let at = start;
  const runtime = openRuntime({ home: CARAPACE_HOME, clock: () => at });
  const { db, audit, sessions } = runtime.store;
  const project = join(HOME, 'project');
  const context = contextProvider(runtime.home, project, start)();
  for (let first = 0; first < actions; first += SESSION_ACTIONS) {
    const session = `session-${first / SESSION_ACTIONS}`;
    const door = AGENTS[(first / SESSION_ACTIONS) % AGENTS.length];
    db.write(() => {
      sessions.add(session, door, at, project);
      for (let n = first; n < Math.min(actions, first + SESSION_ACTIONS); n++) {
        at = start + Math.floor((n / actions) * DAYS * 86_400_000);
        const [type, target, description, level] = ACTIONS[n % ACTIONS.length](n);
        const isBlocked = n % 997 === 0;
        const shared = {
          at,
          session,
          door,
          type,
          target,
          description,
          level,
          amount: null,
          detail: { call: `call_${n}`, tool: type },
        };
        const reason = isBlocked ? `${target} is on a blocked list.` : 'No rule objects.';
        const action = describeDeclared({ type, target, description }, context);
        const stored = storedEntry(runtime.store, {
          action,
          folder: project,
          workspace: project,
          findings: [],
          causes: [],
        });
        const ref = audit.append({
          ...shared,
          action: stored.action,
          subject: stored.subject,
          kind: 'decision',
          verdict: isBlocked ? 'block' : 'pass',
          reason,
          verified: false,
          ref: null,
        });
        if (!isBlocked)
          audit.append({ ...shared, kind: 'outcome', verdict: 'success', reason: '', verified: true, ref });
      }
      sessions.saveCounts(session);
    });
    reviewEnded(runtime, session);
  }
  db.close();
}
