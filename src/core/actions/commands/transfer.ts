import { posix } from 'node:path';
import { splitAtWildcard } from '../loss/selection.ts';
import type { ProgramCall } from '../shell/call.ts';
import { readOptions } from '../shell/options.ts';
import { isKnown } from '../unknown.ts';
import { hasWildcard } from '../wildcards.ts';

/** Records emptying a file as a deletion too, because the content is lost either way. */
export function erase(call: ProgramCall, path: string): void {
  call.touch('write', path, { content: '' });
  call.touch('delete', path);
}

/** Handles copying, moving and linking. Each source ends up at the destination, or inside it if that is a folder. */
export function transfer(call: ProgramCall): string {
  const options = readOptions(
    call.args,
    `-t -S --target-directory --suffix${call.program === 'install' ? ' -m -o -g' : ''}`,
  );
  const folder = options.last('-t --target-directory');
  const isLone = folder === undefined && options.operands.length === 1;
  const sources = folder !== undefined || isLone ? options.operands : options.operands.slice(0, -1);
  const destination = folder ?? (isLone ? '.' : options.operands.at(-1)) ?? '';
  const isFolder =
    folder !== undefined ||
    sources.length > 1 ||
    /(?:^~|\/|^\.\.?)$/.test(destination) ||
    isFolderByNow(call, destination);
  const moves = call.program.endsWith('mv');
  const recursive = moves || options.has('-r -R -a --recursive --archive') || call.program === 'ditto';
  const keepsTarget = options.has('-n --no-clobber') || (call.program === 'ln' && !options.has('-f --force'));
  const keepsContent = keepsTarget || options.has('-b --backup -i --interactive');
  for (const source of sources) {
    const target = isFolder ? `${destination}/${posix.basename(source)}` : destination;
    const [from = source] = call.resolve(source);
    const [to = target] = call.resolve(target);
    const content = call.contentOf(source);
    if (destination === '/dev/null' && moves) call.touch('delete', source, { recursive });
    else if (moves) call.touch('move', source, { recursive });
    // A link gives later commands a second name for the file, so it is judged as a read.
    call.touch('read', source, { recursive: recursive && !moves, copiedTo: to });
    const isSureToWork =
      isKnown(to) && !keepsTarget && (isFolder || !hasWildcard(source)) && isFolderByNow(call, posix.dirname(to));
    const earlier = moves ? call.shell.moves.addMove(from, to, isSureToWork) : undefined;
    // A copy may fail half way, so it stands in for its original only where undo could bring that back.
    const isWhole = /cp$|^ditto$/.test(call.program) && (recursive || call.context.disk.kindOf(from) !== 'folder');
    if (isWhole && isSureToWork && !options.has('-s --symbolic-link') && isSaved(call, from))
      call.shell.moves.addCopy(from, to);
    // In a loop, a pattern stands for each of its matches in turn. Given several at once, `mv` insists on a folder.
    const isOneByOne = moves && hasWildcard(source) && !isExpandedInPlace(call, source);
    const displaced = earlier ?? (isOneByOne ? from : undefined);
    if (source === '/dev/null' && call.program !== 'ln') erase(call, target);
    else
      call.touch('write', target, {
        content,
        recursive: recursive && !moves,
        appends: options.has('-n --no-clobber'),
        replaces: keepsContent ? false : undefined,
        from: call.program === 'ln' ? undefined : from,
        displaces: isSameEachTime(call, target) ? displaced : undefined,
      });
    if (moves || call.program === 'ln') call.shell.movedFrom.set(to, from);
  }
  return '';
}

function isSaved({ context: { copies, disk } }: ProgramCall, path: string): boolean {
  const [top] = splitAtWildcard(path, disk);
  return copies.isOn && disk.kindOf(top) !== undefined && copies.whyUnsaved(top) === undefined;
}

function isFolderByNow(call: ProgramCall, written: string): boolean {
  const { disk } = call.context;
  return call
    .resolve(written)
    .some((path) => call.shell.moves.madeFolders.has(path) || disk.kindOf(disk.realPath(path)) === 'folder');
}

/** Whether a pattern is written in the command itself, so that the program gets all of its matches at once. */
function isExpandedInPlace({ part }: ProgramCall, source: string): boolean {
  return (
    hasWildcard(source) &&
    part.text
      .split(' ')
      .map((word) => word.replace(/^.*(?:["'}]|\$\w+)/, ''))
      .some((unquoted) => hasWildcard(unquoted) && source.endsWith(unquoted))
  );
}

/** Whether a destination is one name on every turn of a loop. A number that comes from a variable may be a counter. */
function isSameEachTime({ part, shell }: ProgramCall, target: string): boolean {
  const numbers = target.replace(/\.[a-z]\w*$/i, '').match(/\d+/g) ?? [];
  return (
    isKnown(target) &&
    !hasWildcard(target) &&
    (!shell.mayCount || numbers.every((number) => part.text.includes(number)))
  );
}
