import writeFileAtomic from 'write-file-atomic';
import { type Block, lessonsIn, withNewBlock } from '../../core/focus/insights.ts';
import { allLessons, lessonsFor } from '../../core/focus/lessons.ts';
import { type DecodedText, decodeLosslessly, encodeText } from '../../core/text/encoding.ts';
import { readIfPresent } from '../../store/home.ts';
import type { Runtime } from '../runtime.ts';
import { projectOfSession } from './in-force.ts';

const RECENT_SESSIONS = 10;

/** What this session's anchor says of earlier ones. */
export function lessonsOf(runtime: Runtime, session: string): string[] {
  const { text } = readInsights(runtime);
  if (text === '') return [];
  const { scorecards } = runtime.store;
  const ours = scorecards.recentInsights();
  const inForce = lessonsFor(projectOfSession(runtime, session), scorecards.taught(RECENT_SESSIONS));
  return lessonsIn(text, inForce, (line) => ours.has(line));
}

/** `ours` are the lessons that reviews had written before this one. */
export function writeInsights(runtime: Runtime, block: Omit<Block, 'lessons'>, ours: ReadonlySet<string>): void {
  const file = readInsights(runtime);
  const lessons = allLessons(runtime.store.scorecards.taught(RECENT_SESSIONS));
  const text = withNewBlock(file.text, { ...block, lessons }, (line) => ours.has(line));
  writeFileAtomic.sync(runtime.home.insights, encodeText({ ...file, text }), { mode: 0o600 });
}

function readInsights({ home }: Runtime): DecodedText {
  return decodeLosslessly(readIfPresent(home.insights) ?? Buffer.alloc(0));
}
