import { excerptOfRead } from '../credentials/content.ts';
import { showsSecret } from '../credentials/lines.ts';
import { isEnvFile } from '../credentials/names.ts';
import { readTraced, stepsFor, summaryOf, withFilter } from '../credentials/reading.ts';
import { applyFilter, type Filter, searchFilter } from '../credentials/search.ts';
import { traceOf } from '../credentials/trace.ts';
import type { ProgramCall } from '../shell/call.ts';
import { type Options, readOptions } from '../shell/options.ts';
import { derivedFrom, ENVIRONMENT, isKnown, SECRET } from '../unknown.ts';
import { fitsName, hasWildcard } from '../wildcards.ts';

const GREP_VALUE_OPTIONS = `-e -f -m -A -B -C -d -D -g -t -T -j -M --regexp --file --max-count --include --exclude --exclude-dir --glob --iglob
  --type --type-not --context --after-context --before-context --max-depth --replace --sort --pre`;

/**
 * Models a filter's output as its whole input. That is safe for a list of names. In text with quotes, dropping a line
 * can change the meaning of the rest, so the output is unknown.
 */
export function filteredOutput(input: string, keepsLinesWhole: boolean): string {
  return keepsLinesWhole && !/['"\\]|<</.test(input) ? input : derivedFrom(input);
}

/** Handles grep and the programs that imitate it. */
export function grep(call: ProgramCall): string {
  const options = readOptions(
    call.args,
    call.program === 'rg' ? `${GREP_VALUE_OPTIONS} --color --max-columns` : GREP_VALUE_OPTIONS,
  );
  const files = options.operands.slice(options.has('-e -f --regexp --file --files') ? 0 : 1);
  const isGrep = call.program.endsWith('grep');
  const recursive = !isGrep || options.has('-r -R --recursive');
  const roots = files.length === 0 && recursive && call.stdin === undefined ? ['.'] : files;
  for (const program of options.all('--pre')) call.run([program, ...roots]);
  if (
    options.has(
      `-l -c -q --files-with-matches --files-without-match --count --count-matches --quiet --silent --files${call.program === 'rg' ? '' : ' -L'}`,
    )
  ) {
    for (const root of roots) call.touch('use', root);
    return summaryOf(call, call.stdin ?? '');
  }
  // Unlike grep, the other search programs skip hidden files by default.
  const seesHidden = recursive && (isGrep || options.has('--hidden -u -.'));
  const filters = options.all('--include -g --glob').filter((filter) => !filter.startsWith('!'));
  const paths =
    filters.length > 0 && recursive
      ? roots.flatMap((root) => [root, ...filters.map((filter) => `${root}/**/${filter}`)])
      : roots;
  const matches = matchesOf(call, options, paths);
  const isWhole = seesHidden && filters.length === 0;
  const searched = isGrep && isWhole ? [...paths, ...envFilesFound(call, options, roots, matches)] : paths;
  const input =
    paths.length > 0
      ? searched.map((path) => readTraced(call, path, { recursive: isWhole })).join('')
      : (call.stdin ?? '');
  if (input.includes(ENVIRONMENT) && /secret|token|password|key/i.test(options.operands[0] ?? '')) return SECRET;
  const output = paths.length > 0 ? derivedFrom(input) : filteredOutput(input, !options.has('-o --only-matching'));
  return withFilter(call, input, output, showsContext(call, options) ? undefined : matches);
}

/** Whether the search also prints lines around those that match. */
function showsContext({ args }: ProgramCall, options: Options): boolean {
  return (
    options.has('-A -B -C --context --after-context --before-context --passthru') ||
    args.some((arg) => /^-[a-zA-Z]*\d+$/.test(arg) && !arg.includes('m'))
  );
}

/** The matching lines that a search prints. Undefined if its patterns are not known, or it does not go line by line. */
function matchesOf({ program }: ProgramCall, options: Options, paths: readonly string[]): Filter | undefined {
  const patterns = options.has('-e --regexp') ? options.all('-e --regexp') : options.operands.slice(0, 1);
  const isGrep = program.endsWith('grep');
  const cannotBeFollowed =
    options.has('-f -z -U --file --null-data --multiline --replace --json') ||
    (!isGrep && options.has('-r')) ||
    (options.has('-v --invert-match') && options.has('-w -x --word-regexp --line-regexp'));
  if (cannotBeFollowed || !patterns.every(isKnown)) return undefined;
  const isFixed = program === 'fgrep' || options.has('-F --fixed-strings');
  const isExtended = !isGrep || program === 'egrep' || options.has('-E -P --extended-regexp --perl-regexp');
  const namesFiles =
    (paths.length > 1 || paths.some(hasWildcard) || options.has('-H')) && !options.has('-h --no-filename');
  return searchFilter({
    pattern: patterns.join('\n'),
    dialect: isFixed ? 'fixed' : isExtended ? 'extended' : 'basic',
    ignoresCase: program === 'ag' || options.has('-i -S --ignore-case --smart-case'),
    inverts: options.has('-v --invert-match'),
    showsOnlyMatches: options.has('-o --only-matching'),
    prefix: (namesFiles ? 'file:' : '') + (options.has('-n --line-number') ? '1:' : ''),
  });
}

/**
 * The `.env` files at the top of these folders in which a recursive search is sure to find a secret. Most such searches
 * are for something else, so one that cannot be worked out finds none.
 */
function envFilesFound(
  call: ProgramCall,
  options: Options,
  roots: readonly string[],
  filter: Filter | undefined,
): string[] {
  const { context, scope, shell } = call;
  if (!filter || scope.machine) return [];
  const isExcluded = (name: string): boolean =>
    options.all('--exclude').some((pattern) => fitsName(pattern, name, { dotsMatch: true }));
  return [...new Set(roots)]
    .flatMap((root) => call.resolve(root))
    .flatMap((folder) =>
      context.disk
        .list(folder)
        .filter((name) => isEnvFile(name) && !isExcluded(name))
        .map((name) => `${folder}/${name}`),
    )
    .filter((path) => {
      const excerpt = excerptOfRead({ path }, context);
      shell.chargeSteps(excerpt ? stepsFor(excerpt) : 1);
      const found = excerpt && !excerpt.isSample && applyFilter(excerpt, filter, traceOf(shell).patterns);
      return found && !found.isRough && showsSecret(found);
    });
}
