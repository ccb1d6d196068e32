import { list } from '../text/fold.ts';

/** Names that only tools use, for what they can make again. */
const GENERATED = new Set(
  list(`node_modules bower_components jspm_packages _build htmlcov .nyc_output .next .nuxt .output .svelte-kit .astro .angular
    .docusaurus .expo .turbo .nx .vite .parcel-cache .cache .sass-cache .eslintcache .webpack .serverless .aws-sam cdk.out
    storybook-static playwright-report test-results _site .jekyll-cache .dart_tool __pycache__ .pytest_cache .mypy_cache
    .ruff_cache .hypothesis .tox .nox .eggs .venv venv .ipynb_checkpoints .doctrees .coverage .gradle .build deriveddata pods
    cmakefiles .stack-work dist-newstyle zig-cache .zig-cache zig-out .terraform .pnpm-store .tmp .temp .ds_store thumbs.db`),
);

/** Names of output and scratch, which among source code are as likely to be a module. */
const CONVENTIONAL = new Set(list('dist build out output target obj coverage tmp temp scratch cache logs'));
const SOURCE_FOLDERS = new Set(list('src lib pkg internal source include'));
const WORK_FOLDERS = new Set([
  ...SOURCE_FOLDERS,
  ...list('app apps packages test tests docs data assets public scripts config migrations uploads'),
]);

const ENDINGS =
  /(?:\.(?:log|pyc|pyo|o|obj|a|so|class|tmp|temp|bak|orig|rej|swp|swo|pid|cache|map|tsbuildinfo|egg-info|gcda|gcno|prof|aux|toc|out)(?:\.[\d*]+|\*)?|~)$/;
const BEGINNINGS = /^(?:(?:tmp|temp|scratch|dist|build)[-_.]?\*|cmake-build-|\.coverage\.|npm-debug\.log)/;
const OUTPUT_PATTERN =
  /^\*\.(?:tgz|tar|gz|tar\.gz|zip|whl|jar|war|exe|dll|dylib|wasm|vsix|deb|gem|lcov|snap|dump|core|dvi|d\.ts)$/;

/** Whether a path inside a project, or all that fits a pattern, is build output, a cache or scratch by convention. */
export function isDisposablePath(path: string): boolean {
  const names = path.toLowerCase().split('/');
  const firstSource = names.findIndex((name) => SOURCE_FOLDERS.has(name));
  const isDisposable = (name: string, index: number): boolean =>
    GENERATED.has(name) ||
    ENDINGS.test(name) ||
    BEGINNINGS.test(name) ||
    (CONVENTIONAL.has(name) && (firstSource < 0 || index < firstSource));
  return !names.includes('..') && names.some(isDisposable);
}

/** A pattern for files that builds produce, though people keep such files too. */
export function isOutputPattern(name: string): boolean {
  return OUTPUT_PATTERN.test(name);
}

/** By convention, a folder of this name holds work. */
export function isWorkFolderName(name: string): boolean {
  return WORK_FOLDERS.has(name.toLowerCase());
}
