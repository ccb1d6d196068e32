import { structuredPatch } from 'diff';
import { type Place, resolveToolPath } from '../../actions/place.ts';
import type { Doing } from '../../actions/tools/tool-call.ts';
import { isCredential } from '../../policy/files/sensitive.ts';

const MOST_CHARACTERS = 8000;

/** The change that a call would make to a file, as the lines of a diff. */
export function previewOf(does: Doing | undefined, place: Place): string | undefined {
  if (does?.kind === 'patch') return does.patch.slice(0, MOST_CHARACTERS * 2);
  if (does?.kind === 'edit')
    return does.replacements
      .slice(0, 50)
      .map(({ before, after }) => diffOf(before, after))
      .join('\n@@\n');
  if (does?.kind !== 'write' || does.content === undefined) return undefined;
  const path = place.disk.realPath(resolveToolPath(does.path, place));
  // A preview is stored, so it must not copy a credential file.
  return diffOf(
    isCredential(path.toLowerCase(), place.userHome.toLowerCase()) ? '' : (place.disk.readText(path) ?? ''),
    does.content,
  );
}

export function diffOf(before: string, after: string): string {
  const whole = (sign: string, text: string): string => text.slice(0, MOST_CHARACTERS).replace(/^/gm, sign);
  const patch = structuredPatch('', '', before, after, '', '', { context: 2, maxEditLength: 500 });
  if (!patch) return `${whole('-', before)}\n${whole('+', after)}`;
  return patch.hunks.map(({ lines }) => lines.filter((line) => !line.startsWith('\\')).join('\n')).join('\n@@\n');
}
