import { clip } from '../text/display.ts';
import { MOST_LESSONS } from './lessons.ts';

const HEADING = /^## Session Review — /;
const BULLET = /^\s*[-*] +(\S.*?)\s*$/;
const MOST_BLOCKS = 10;
const MOST_OWN_LINES = 5;

export interface Block {
  readonly day: string;
  readonly grade: string;
  readonly score: number;
  readonly lessons: readonly string[];
  /** It takes the place of the newest block, which is an earlier review of the same session. */
  readonly replacesLast: boolean;
}

/**
 * `insights.md` with a new block on top, which holds all the lessons in force. Older blocks keep their headings, up to
 * ten, and lose the lines that `isOurs` claims. Whatever the user wrote stays.
 */
export function withNewBlock(file: string, block: Block, isOurs: (lesson: string) => boolean): string {
  const lines = file.split(/\r?\n/).filter((line) => !isOurs(BULLET.exec(line)?.[1] ?? ''));
  const headings = lines.flatMap((line, index) => (HEADING.test(line) ? index : []));
  const top = headings[0] ?? lines.length;
  const kept = headings.slice(block.replacesLast ? 1 : 0).slice(0, MOST_BLOCKS - 1);
  const older = lines.filter((line, index) => index >= top && (!HEADING.test(line) || kept.includes(index)));
  const { day, grade, score, lessons } = block;
  const fresh = [
    `## Session Review — ${day} | Grade: ${grade} (${score}/100)`,
    ...lessons.map((lesson) => `- ${lesson}`),
  ];
  const sections = [lines.slice(0, top), fresh, older].map((section) =>
    section
      .join('\n')
      .replace(/^\n+/, '')
      .replace(/\n{3,}/g, '\n\n')
      .trimEnd(),
  );
  return `${sections.filter(Boolean).join('\n\n')}\n\n`.replaceAll('\n', file.includes('\r\n') ? '\r\n' : '\n');
}

/** What an anchor passes on: the file's first bullets, be they ours or the user's. */
export function lessonsIn(file: string): string[] {
  const bullets = file
    .slice(0, 100_000)
    .split(/\r?\n/)
    .flatMap((line) => BULLET.exec(line)?.[1] ?? []);
  return [...new Set(bullets)].slice(0, MOST_LESSONS + MOST_OWN_LINES).map((line) => clip(line, 240));
}
