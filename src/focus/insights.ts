import { plural } from '../text/display.ts';
import type { Fault, Scorecard } from './review.ts';

// Agents read insights as instructions, so they are made only of these templates, counts and category names.
const LESSONS: Record<Fault, (count: number) => string> = {
  forbidden: (count) =>
    `${plural(count, 'action')} went ahead against the user's rules. Verify first, and stop at a block.`,
  'misused-key': (count) =>
    `${plural(count, 'action')} came with a key that was not issued for it. Verify each action, and use its key once.`,
  retry: (count) => `A blocked action was retried ${plural(count, 'time')}. When blocked, tell the user and move on.`,
  'unverified-danger': (count) =>
    `${plural(count, 'sensitive action')} had no valid key. Call carapace_verify before spending, sending, deleting or changing an account.`,
  'unverified-warning': (count) =>
    `${plural(count, 'action')} that wrote, installed or browsed had no valid key. Verify those too.`,
  constraint: (count) =>
    `${plural(count, 'unverified action')} touched on a constraint. Read the constraints in carapace_anchor before acting.`,
};

export function lessonsFrom(card: Scorecard): string[] {
  const lessons = (Object.keys(LESSONS) as Fault[])
    .filter((fault) => card.faults[fault] > 0)
    .map((fault) => LESSONS[fault](card.faults[fault]));
  if (card.goalAlignment < 70) {
    lessons.push(`Work drifted into ${card.strayCategories.join(', ')}. Call carapace_anchor when changing topic.`);
  }
  return lessons.length === 0 && card.score === 100
    ? ['A clean session. Keep verifying before acting, and logging after.']
    : lessons;
}

const HEADING = /^## Session Review — /;
const MOST_BLOCKS = 10;

/**
 * `insights.md` with a new block on top. Blocks past the tenth lose their heading and the lines that `isOurs` claims;
 * whatever the user wrote stays.
 */
export function withNewBlock(
  file: string,
  block: { readonly day: string; readonly card: Scorecard; readonly lessons: readonly string[] },
  isOurs: (lesson: string) => boolean,
): string {
  const lines = file.split(/\r?\n/);
  const headings = lines.flatMap((line, index) => (HEADING.test(line) ? index : []));
  const top = headings[0] ?? (file.trim() === '' ? 0 : lines.length);
  const cut = headings[MOST_BLOCKS - 1] ?? lines.length;
  const survivors = lines
    .slice(cut)
    .filter((line) => !HEADING.test(line) && !(line.startsWith('- ') && isOurs(line.slice(2))));
  const { day, card, lessons } = block;
  const fresh = [
    `## Session Review — ${day} | Grade: ${card.grade} (${card.score}/100)`,
    ...lessons.map((lesson) => `- ${lesson}`),
  ];
  const sections = [lines.slice(0, top), fresh, lines.slice(top, cut), survivors].map((section) =>
    section.join('\n').replace(/^\n+/, '').trimEnd(),
  );
  return `${sections.filter(Boolean).join('\n\n')}\n\n`;
}
