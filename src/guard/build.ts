import { dirname, join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

/** The build puts every file directly in `dist/`, so this holds wherever the bundler places this module. */
export const DIST_DIR = dirname(import.meta.filename);
export const PACKAGE_DIR = dirname(DIST_DIR);
export const CLI_ENTRY = join(DIST_DIR, 'index.js');
