import { clip } from '../text/display.ts';
import { withoutCount } from './lessons.ts';

// An editor may have saved the dash in another encoding.
const HEADING = /^## Session Review \S{1,3} /;
const BARE_HEADING = /^## Session Review \S{1,3} [\d-]+ \| Grade: [A-F] \([\d.]+\/100\)\s*$/;
const ANY_HEADING = /^ {0,3}#{1,6}\s/;
const BULLET = /^\s*[-*]\s+(\S.*)/s;
const ARCHIVED = ' (archived)';
const MAX_BLOCKS = 10;
const MAX_OWN_LINES = 10;

export interface Block {
  readonly day: string;
  readonly grade: string;
  readonly score: number;
  readonly lessons: readonly string[];
  /** It takes the place of the newest block, which is an earlier review of the same session. */
  readonly replacesLast: boolean;
  /** No review of ours came before, so the file's blocks are another program's. */
  readonly isFirst: boolean;
}

/** Whether a review wrote this lesson at some time. */
type IsOurs = (lesson: string) => boolean;

/** A heading and what is under it, with their line ends. The file's start has an empty heading. */
interface Section {
  readonly heading: string;
  readonly lines: string[];
}

/**
 * `insights.md` with a new block on top, which holds all the lessons in force. Older blocks keep their headings, up to
 * ten, and lose our lessons. Whatever the user wrote stays as it is, as does a heading that they wrote on.
 */
export function withNewBlock(file: string, block: Block, isOurs: IsOurs): string {
  const end = /\r\n?|\n/.exec(file)?.[0] ?? '\n';
  const sections = sectionsOf(file).map((section) => withoutOurs(section, isOurs));
  const reviews = sections.filter(({ heading }) => HEADING.test(heading));
  const kept = new Set(reviews.slice(block.replacesLast ? 1 : 0).slice(0, MAX_BLOCKS - 1));
  const textOf = (section: Section): string => {
    const { heading, lines } = section;
    const body = lines.join('');
    if (!BARE_HEADING.test(heading)) return heading + body;
    // Nothing says who wrote these bullets, so they are kept, and no longer recited.
    if (block.isFirst && bulletOf(lines[0] ?? '')) return heading.trimEnd() + ARCHIVED + end + body;
    if (kept.has(section)) return heading + body;
    return body.trim() === '' ? '' : body;
  };
  const top = reviews[0] ? sections.indexOf(reviews[0]) : sections.length;
  const above = sections.slice(0, top).map(textOf).join('');
  const tail = above.slice(-4).replaceAll(end, '\n');
  const gap = above === '' || tail.endsWith('\n\n') ? '' : end.repeat(tail.endsWith('\n') ? 1 : 2);
  const { day, grade, score, lessons } = block;
  const fresh = [`## Session Review — ${day} | Grade: ${grade} (${score}/100)`, ...lessons.map((one) => `- ${one}`)];
  return above + gap + fresh.join(end) + end + end + sections.slice(top).map(textOf).join('');
}

/** What an anchor passes on: those of the lessons in force that the user has left in the file, then their own bullets. */
export function lessonsIn(file: string, inForce: readonly string[], isOurs: IsOurs): string[] {
  const sections = sectionsOf(file);
  const present = new Set(sections.flatMap(({ lines }) => lines.map((line) => withoutCount(bulletOf(line)))));
  const own = sections.flatMap((section) => {
    const bullets = withoutOurs(section, isOurs).lines.map(bulletOf);
    const isArchived = HEADING.test(section.heading) && section.heading.trimEnd().endsWith(ARCHIVED);
    // The archive ends with its list: a line added further down is the user's.
    return bullets.slice(isArchived ? [...bullets, ''].indexOf('') : 0).filter(Boolean);
  });
  const ours = inForce.filter((lesson) => present.has(withoutCount(lesson)));
  return [...new Set([...ours, ...[...new Set(own)].slice(0, MAX_OWN_LINES)])].map((line) =>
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

/** A copy of a lesson anywhere but under a review's heading is the user's. */
function withoutOurs(section: Section, isOurs: IsOurs): Section {
  if (!HEADING.test(section.heading)) return section;
  return { ...section, lines: section.lines.filter((line) => !isOurs(withoutCount(bulletOf(line)))) };
}

function bulletOf(line: string): string {
  return BULLET.exec(line)?.[1]?.trimEnd() ?? '';
}
