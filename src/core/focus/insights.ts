import { clip } from '../text/display.ts';
import { withoutCount } from './lessons.ts';

// The dash is matched loosely, because an editor may have saved it in another encoding.
const HEADING = /^## Session Review \S{1,3} /;
const BARE_HEADING = /^## Session Review \S{1,3} [\d-]+ \| Grade: [A-F] \([\d.]+\/100\)\s*$/;
const ANY_HEADING = /^ {0,3}#{1,6}\s/;
const BULLET = /^\s*[-*]\s+(\S.*)/s;
const ARCHIVED = ' (archived)';
const MAX_BLOCKS = 10;
const MAX_USER_LINES = 10;

export interface Block {
  readonly day: string;
  readonly grade: string;
  readonly score: number;
  readonly lessons: readonly string[];
  /** Whether this block replaces the newest one, which is an earlier review of the same session. */
  readonly replacesLast: boolean;
  /** Whether this is Carapace's first review. If so, another program wrote any blocks that the file has. */
  readonly isFirst: boolean;
}

/** Whether a lesson was written by a review, as opposed to by the user. */
type IsGenerated = (lesson: string) => boolean;

/** A heading and the lines under it, with their line endings. Text before the first heading has an empty heading. */
interface Section {
  readonly heading: string;
  readonly lines: string[];
}

/**
 * Returns the text of `insights.md` with a new block on top, which holds all the current lessons. Older blocks lose
 * their generated lessons, and up to ten headings are kept. Whatever the user wrote is kept, including a heading that
 * they edited.
 */
export function withNewBlock(file: string, block: Block, isGenerated: IsGenerated): string {
  const lineEnd = /\r\n?|\n/.exec(file)?.[0] ?? '\n';
  const sections = sectionsOf(file).map((section) => withoutGenerated(section, isGenerated));
  const reviews = sections.filter(({ heading }) => HEADING.test(heading));
  const kept = new Set(reviews.slice(block.replacesLast ? 1 : 0).slice(0, MAX_BLOCKS - 1));
  const textOf = (section: Section): string => {
    const { heading, lines } = section;
    const body = lines.join('');
    if (!BARE_HEADING.test(heading)) return heading + body;
    // The author of these bullets is unknown, so they are archived: kept in the file, but left out of anchors.
    if (block.isFirst && bulletOf(lines[0] ?? '')) return heading.trimEnd() + ARCHIVED + lineEnd + body;
    if (kept.has(section)) return heading + body;
    return body.trim() === '' ? '' : body;
  };
  const top = reviews[0] ? sections.indexOf(reviews[0]) : sections.length;
  const above = sections.slice(0, top).map(textOf).join('');
  const tail = above.slice(-4).replaceAll(lineEnd, '\n');
  const gap = above === '' || tail.endsWith('\n\n') ? '' : lineEnd.repeat(tail.endsWith('\n') ? 1 : 2);
  const { day, grade, score, lessons } = block;
  const fresh = [
    `## Session Review — ${day} | Grade: ${grade} (${score}/100)`,
    ...lessons.map((lesson) => `- ${lesson}`),
  ];
  return above + gap + fresh.join(lineEnd) + lineEnd + lineEnd + sections.slice(top).map(textOf).join('');
}

/**
 * The lessons for an anchor: the current lessons that the user has not deleted from the file, and then the user's own
 * bullets.
 */
export function lessonsIn(file: string, inForce: readonly string[], isGenerated: IsGenerated): string[] {
  const sections = sectionsOf(file);
  const present = new Set(sections.flatMap(({ lines }) => lines.map((line) => withoutCount(bulletOf(line)))));
  const userBullets = sections.flatMap((section) => {
    const bullets = withoutGenerated(section, isGenerated).lines.map(bulletOf);
    const isArchived = HEADING.test(section.heading) && section.heading.trimEnd().endsWith(ARCHIVED);
    // Only the list directly under the heading is archived. A bullet further down was added by the user.
    return bullets.slice(isArchived ? [...bullets, ''].indexOf('') : 0).filter(Boolean);
  });
  const generated = inForce.filter((lesson) => present.has(withoutCount(lesson)));
  return [...new Set([...generated, ...[...new Set(userBullets)].slice(0, MAX_USER_LINES)])].map((line) =>
    clip(line.toWellFormed(), 240),
  );
}

function sectionsOf(file: string): Section[] {
  const sections: Section[] = [{ heading: '', lines: [] }];
  for (const line of file.split(/(?<=\n|\r(?!\n))/)) {
    if (ANY_HEADING.test(line)) sections.push({ heading: line, lines: [] });
    else sections.at(-1)?.lines.push(line);
  }
  return sections;
}

/** Removes generated lessons from a review's section. A copy of a lesson in any other section belongs to the user. */
function withoutGenerated(section: Section, isGenerated: IsGenerated): Section {
  if (!HEADING.test(section.heading)) return section;
  return { ...section, lines: section.lines.filter((line) => !isGenerated(withoutCount(bulletOf(line)))) };
}

function bulletOf(line: string): string {
  return BULLET.exec(line)?.[1]?.trimEnd() ?? '';
}
