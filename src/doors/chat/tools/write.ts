import { randomUUID } from 'node:crypto';
import { accessSync, constants, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import * as v from 'valibot';
import writeFileAtomic from 'write-file-atomic';
import { plural } from '../../../core/text/display.ts';
import { decodeLosslessly, encodeText } from '../../../core/text/encoding.ts';
import { Refusal } from '../../../core/text/refusal.ts';
import { diffOf } from '../../../engine/approvals/diff.ts';
import { readInput } from '../../../engine/inputs.ts';
import type { Replacement } from '../../../engine/lifecycle/index.ts';
import { schemaOf, type Tool } from './tool.ts';
import { PATH, type Workspace } from './workspace.ts';

const WRITE_INPUT = v.object({ path: PATH, content: v.pipe(v.string(), v.description("The file's whole text.")) });
const EDIT_INPUT = v.object({
  path: PATH,
  old_string: v.pipe(v.string(), v.description('The exact text to replace. It must stand in the file just once.')),
  new_string: v.pipe(v.string(), v.description('What takes its place.')),
  replace_all: v.optional(v.pipe(v.boolean(), v.description('Replace it wherever it stands.'))),
});
const MAX_EDITED_BYTES = 16 * 2 ** 20;

export function writeTool(workspace: Workspace): Tool {
  return {
    name: 'write',
    description: 'Creates a file, with any folders that it needs, or replaces all of one.',
    inputSchema: schemaOf(WRITE_INPUT),
    prepare(args) {
      const { path: givenPath, content } = readInput(WRITE_INPUT, args);
      const path = workspace.onHost(givenPath);
      return {
        call: { id: randomUUID(), tool: 'write', args, operation: { kind: 'write', path, content } },
        async run() {
          replaceFile(workspace.fileAt(path), givenPath, Buffer.from(content));
          const lines = content === '' ? 0 : content.replace(/\n$/, '').split('\n').length;
          return { output: `Wrote ${plural(lines, 'line')} to ${givenPath}.`, status: 'success' };
        },
      };
    },
  };
}

export function editTool(workspace: Workspace): Tool {
  return {
    name: 'edit',
    description: 'Replaces a piece of a text file. Read the file first.',
    inputSchema: schemaOf(EDIT_INPUT),
    prepare(args) {
      const { path: givenPath, old_string: before, new_string: after, replace_all } = readInput(EDIT_INPUT, args);
      if (before === '') throw new Refusal('old_string is empty. To create a file, use write.');
      const path = workspace.onHost(givenPath);
      const replacement = { before, after, everywhere: replace_all };
      const edited = (): Buffer => withReplacement(workspace.fileAt(path), givenPath, replacement);
      // The edit is tried first, so that the user is not asked about one that cannot work. A protected file is not
      // tried, because the outcome would reveal what it contains.
      if (workspace.mayRead(path)) edited();
      return {
        call: { id: randomUUID(), tool: 'edit', args, operation: { kind: 'edit', path, replacements: [replacement] } },
        async run() {
          replaceFile(workspace.fileAt(path), givenPath, edited());
          return { output: `Edited ${givenPath}.`, status: 'success', shown: diffOf(before, after) };
        },
      };
    },
  };
}

/** The file's encoding and line ends stay as they are. */
function withReplacement(file: string, givenPath: string, { before, after, everywhere }: Replacement): Buffer {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new Refusal(`There is no file ${givenPath}.`);
  if (stats.size > MAX_EDITED_BYTES) throw new Refusal(`${givenPath} is larger than the 16 MiB that edit takes.`);
  const decoded = decodeLosslessly(readFileSync(file));
  const withCrlf = (text: string): string => text.replace(/\r?\n/g, '\r\n');
  const isCrlf = decoded.text.includes('\r\n') && decoded.text.includes(withCrlf(before));
  const pieces = decoded.text.split(isCrlf ? withCrlf(before) : before);
  if (pieces.length === 1)
    throw new Refusal(`old_string is not in ${givenPath}. Read the file, and copy the text exactly.`);
  if (pieces.length > 2 && !everywhere)
    throw new Refusal(`old_string is in ${givenPath} ${pieces.length - 1} times. Give more of it, or set replace_all.`);
  return encodeText({ ...decoded, text: pieces.join(isCrlf ? withCrlf(after) : after) });
}

/**
 * Writes atomically. Replacing the file also breaks any hard link, through which a write could reach outside the
 * workspace.
 */
function replaceFile(file: string, givenPath: string, bytes: Buffer): void {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new Refusal(`${givenPath} is not a regular file.`);
  if (stats) accessSync(file, constants.W_OK);
  mkdirSync(dirname(file), { recursive: true });
  writeFileAtomic.sync(file, bytes);
}
