import { list } from '../text/fold.ts';

/** Names of files and folders that tools generate, and can generate again. */
const GENERATED_NAMES = new Set(
  list(`node_modules bower_components jspm_packages _build htmlcov .nyc_output .next .nuxt .output .svelte-kit .astro .angular
    .docusaurus .expo .turbo .nx .vite .parcel-cache .cache .sass-cache .eslintcache .webpack .serverless .aws-sam cdk.out
    storybook-static playwright-report test-results _site .jekyll-cache .dart_tool __pycache__ .pytest_cache .mypy_cache
    .ruff_cache .hypothesis .tox .nox .eggs .venv venv .ipynb_checkpoints .doctrees .coverage .gradle .build deriveddata pods
    cmakefiles .stack-work dist-newstyle zig-cache .zig-cache zig-out .terraform .pnpm-store .tmp .temp .ds_store thumbs.db`),
);

/**
 * Usual names for output and scratch folders. Inside a source folder they may be modules, so they do not count there.
 */
const OUTPUT_NAMES = new Set(list('dist build out output target obj coverage tmp temp scratch cache logs'));
const SOURCE_FOLDERS = new Set(list('src lib pkg internal source include'));
const WORK_FOLDERS = new Set([
  ...SOURCE_FOLDERS,
  ...list('app apps packages test tests docs data assets public scripts config migrations uploads'),
]);

const DISPOSABLE_SUFFIX =
  /(?:\.(?:log|pyc|pyo|o|obj|a|so|class|tmp|temp|bak|orig|rej|swp|swo|pid|cache|map|tsbuildinfo|egg-info|gcda|gcno|prof|aux|toc|out)(?:\.[\d*]+|\*)?|~)$/;
const DISPOSABLE_PREFIX = /^(?:(?:tmp|temp|scratch|dist|build)[-_.]?\*|cmake-build-|\.coverage\.|npm-debug\.log)/;
const OUTPUT_PATTERN =
  /^\*\.(?:tgz|tar|gz|tar\.gz|zip|whl|jar|war|exe|dll|dylib|wasm|vsix|deb|gem|lcov|snap|dump|core|dvi|d\.ts)$/;

/** Whether convention marks a path or pattern inside a project as build output, a cache or scratch. */
export function isDisposablePath(path: string): boolean {
  const names = path.toLowerCase().split('/');
  const firstSource = names.findIndex((name) => SOURCE_FOLDERS.has(name));
  const isDisposable = (name: string, index: number): boolean =>
    GENERATED_NAMES.has(name) ||
    DISPOSABLE_SUFFIX.test(name) ||
    DISPOSABLE_PREFIX.test(name) ||
    (OUTPUT_NAMES.has(name) && (firstSource < 0 || index < firstSource));
  return !names.includes('..') && names.some(isDisposable);
}

/** Names in `GENERATED_NAMES` that people also give to their own folders. */
const AMBIGUOUS_NAMES = new Set(list('pods .tmp .temp .output'));

/** Whether a path has a name that only tools use, which holds outside a project too. */
export function isGeneratedPath(path: string): boolean {
  return path
    .toLowerCase()
    .split('/')
    .some((name) => GENERATED_NAMES.has(name) && !AMBIGUOUS_NAMES.has(name));
}

export function isDatabaseName(path: string): boolean {
  return /\.(?:sqlite3?|db3?|duckdb|mdb|accdb|rdb|realm)(?:[-.]wal)?$/i.test(path);
}

/**
 * Whether a pattern matches a type of file that builds produce. People keep such files too, so this is weaker evidence.
 */
export function isOutputPattern(name: string): boolean {
  return OUTPUT_PATTERN.test(name);
}

/** Whether a folder of this name usually holds people's work. */
export function isWorkFolderName(name: string): boolean {
  return WORK_FOLDERS.has(name.toLowerCase());
}
