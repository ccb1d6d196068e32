import { list } from '../text/fold.ts';

/** Folders that tools make, and can make again. */
const FOLDERS = new Set(
  list(`node_modules bower_components jspm_packages dist build _build out output target obj coverage htmlcov .nyc_output
    .next .nuxt .output .svelte-kit .astro .angular .docusaurus .expo .turbo .nx .vite .parcel-cache .cache .sass-cache .eslintcache
    .webpack .serverless .aws-sam cdk.out storybook-static playwright-report test-results _site .jekyll-cache .dart_tool
    __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .eggs .venv venv .ipynb_checkpoints .doctrees .coverage
    .gradle .build deriveddata pods cmakefiles .stack-work dist-newstyle zig-cache .zig-cache zig-out .terraform .pnpm-store
    tmp .tmp temp .temp scratch cache logs .ds_store thumbs.db nohup.out a.out`),
);

const ENDINGS =
  /(?:\.(?:log|pyc|pyo|o|obj|a|so|class|tmp|temp|bak|orig|rej|swp|swo|pid|cache|map|tsbuildinfo|egg-info|gcda|gcno|prof|aux|toc|out)(?:\.[\d*]+|\*)?|~)$/;
const BEGINNINGS = /^(?:(?:tmp|temp|scratch|dist|build)[-_.*]|cmake-build-|\.coverage\.|npm-debug\.log|repro)/;

/** Whether a name, or every name that fits a pattern, is build output, a cache or scratch by convention. */
export function isDisposableName(name: string): boolean {
  const lower = name.toLowerCase();
  return FOLDERS.has(lower) || ENDINGS.test(lower) || BEGINNINGS.test(lower);
}
