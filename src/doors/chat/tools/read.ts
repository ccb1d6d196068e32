import { randomUUID } from 'node:crypto';
import { createReadStream, readdirSync, statSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import * as v from 'valibot';
import { plural } from '../../../core/text/display.ts';
import { asUtf8 } from '../../../core/text/encoding.ts';
import { Refusal } from '../../../core/text/refusal.ts';
import { readInput } from '../../../engine/inputs.ts';
import type { LongOutputs } from './long-output.ts';
import { type Page, readPage } from './page.ts';
import { type Args, type Outcome, schemaOf, type Tool } from './tool.ts';
import { PATH, type Workspace } from './workspace.ts';

const optionalNumber = (description: string) => v.optional(v.pipe(v.number(), v.description(description)));
const INPUT = v.object({
  path: PATH,
  offset: optionalNumber('The first line, counting from 1.'),
  limit: optionalNumber('The most lines to give.'),
  column: optionalNumber('Where to start in the first line, if that is very long.'),
});

export function readTool(workspace: Workspace, outputs: LongOutputs): Tool {
  return {
    name: 'read',
    description: 'Reads a text file, lists a folder, or reads on in an output that was cut.',
    inputSchema: schemaOf(INPUT),
    prepare(args) {
      const {
        path: givenPath,
        offset = 1,
        limit = Number.POSITIVE_INFINITY,
        column = 1,
      } = readInput(INPUT, coerceNumbers(args));
      const positiveInteger = (number: number): number => Math.max(1, Math.floor(number));
      const range = {
        offset: positiveInteger(offset),
        limit: positiveInteger(limit),
        column: positiveInteger(column),
        maxBytes: outputs.maxBytes,
      };
      const spooled = outputs.find(givenPath);
      const path = workspace.onHost(givenPath);
      return {
        call: {
          id: randomUUID(),
          tool: 'read',
          args,
          operation: spooled ? { kind: 'look' } : { kind: 'read', paths: [path] },
        },
        async run({ signal }) {
          const page = await readPage(spooled?.chunks() ?? chunksAt(workspace.fileAt(path), givenPath), range, signal);
          if (spooled)
            return {
              ...outcomeOf({ ...page, text: stripVTControlCharacters(page.text) }, range.offset),
              origin: spooled.call,
            };
          if (page.text.includes('\0')) throw new Refusal(`${givenPath} is not a text file.`);
          return outcomeOf({ ...page, text: page.text.replace(/^\uFEFF/, '') }, range.offset);
        },
      };
    },
  };
}

/** Small models often put a number in quotes. */
function coerceNumbers(args: Args): Args {
  const read = ([name, value]: [string, unknown]) => [
    name,
    name !== 'path' && /^\d+$/.test(String(value)) ? Number(value) : value,
  ];
  return Object.fromEntries(Object.entries(args).map(read));
}

async function* chunksAt(file: string, givenPath: string): AsyncGenerator<Buffer> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new Refusal(`There is no file ${givenPath}.`);
  if (stats.isDirectory()) {
    const names = readdirSync(file, { withFileTypes: true }).map(
      (entry) => entry.name + (entry.isDirectory() ? '/' : ''),
    );
    yield Buffer.from(names.sort().join('\n'));
  } else if (stats.isFile()) {
    yield* asUtf8(createReadStream(file));
  } else {
    throw new Refusal(`${givenPath} is not a regular file.`);
  }
}

function outcomeOf({ text, next }: Page, offset: number): Outcome {
  const lines = text === '' ? 0 : text.replace(/\n$/, '').split('\n').length;
  const notes = next
    ? [`[There is more. Read on with offset ${next.offset}${next.column > 1 ? ` and column ${next.column}` : ''}.]`]
    : text === ''
      ? [offset > 1 ? `[It ends before line ${offset}.]` : '[It is empty.]']
      : [];
  return { output: text, status: 'success', notes, shown: `Read ${plural(lines, 'line')}.` };
}
