import { dirname, join } from 'node:path';
// scripts/build.mjs fills these in.
export const VERSION: string = process.env.BUILT_VERSION ?? 'unbuilt';
export const BUILD: string = process.env.BUILT_STAMP ?? 'unbuilt';

/** The build puts every file directly in `dist/`, so this holds wherever the bundler places this module. */
export const DIST_DIR = dirname(import.meta.filename);
export const PACKAGE_DIR = dirname(DIST_DIR);
export const CLI_ENTRY = join(DIST_DIR, 'index.js');
