import { structuredPatch } from 'diff';
import { type CallContext, resolveToolPath } from '../../core/actions/context.ts';
import type { ToolOperation } from '../../core/actions/tools/tool-call.ts';
import { isCredential } from '../../core/policy/files/sensitive.ts';

const MAX_CHARACTERS = 8000;

/** The change that a call would make to a file, as the lines of a diff. */
export function previewOf(operation: ToolOperation | undefined, context: CallContext): string | undefined {
  if (operation?.kind === 'patch') return operation.patch.slice(0, MAX_CHARACTERS * 2);
  if (operation?.kind === 'edit')
    return operation.replacements
      .slice(0, 50)
      .map(({ before, after }) => diffOf(before, after))
      .join('\n@@\n');
  if (operation?.kind !== 'write' || operation.content === undefined) return undefined;
  const path = context.disk.realPath(resolveToolPath(operation.path, context));
  // A preview is stored, so it must not copy a credential file.
  return diffOf(
    isCredential(path.toLowerCase(), context) ? '' : (context.disk.readText(path) ?? ''),
    operation.content,
  );
}

export function diffOf(before: string, after: string): string {
  const prefixLines = (sign: string, text: string): string => text.slice(0, MAX_CHARACTERS).replace(/^/gm, sign);
  const patch = structuredPatch('', '', before, after, '', '', { context: 2, maxEditLength: 500 });
  if (!patch) return `${prefixLines('-', before)}\n${prefixLines('+', after)}`;
  return patch.hunks.map(({ lines }) => lines.filter((line) => !line.startsWith('\\')).join('\n')).join('\n@@\n');
}
