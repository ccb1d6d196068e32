import writeFileAtomic from 'write-file-atomic';
import { type Block, lessonsIn, withNewBlock } from '../../core/focus/insights.ts';
import { allLessons, lessonsFor } from '../../core/focus/lessons.ts';
import { type DecodedText, decodeLosslessly, encodeText } from '../../core/text/encoding.ts';
import { readIfPresent } from '../../store/home.ts';
import type { Runtime } from '../runtime.ts';
import { projectOfSession } from './in-force.ts';

const RECENT_SESSIONS = 10;

/** The lessons from earlier sessions that are recited to this session along with its goals. */
export function lessonsOf(runtime: Runtime, session: string): string[] {
  const { text } = readInsights(runtime);
  if (text === '') return [];
  const { scorecards } = runtime.store;
  const generatedLessons = scorecards.recentInsights();
  const inForce = lessonsFor(projectOfSession(runtime, session), scorecards.recentLessons(RECENT_SESSIONS));
  return lessonsIn(text, inForce, (line) => generatedLessons.has(line));
}

/**
 * Adds a review to insights.md. `generatedLessons` are the lines that earlier reviews wrote; all others are the user's.
 */
export function writeInsights(
  runtime: Runtime,
  block: Omit<Block, 'lessons'>,
  generatedLessons: ReadonlySet<string>,
): void {
  const file = readInsights(runtime);
  const lessons = allLessons(runtime.store.scorecards.recentLessons(RECENT_SESSIONS));
  const text = withNewBlock(file.text, { ...block, lessons }, (line) => generatedLessons.has(line));
  writeFileAtomic.sync(runtime.home.insights, encodeText({ ...file, text }), { mode: 0o600 });
}

function readInsights({ home }: Runtime): DecodedText {
  return decodeLosslessly(readIfPresent(home.insights) ?? Buffer.alloc(0));
}
