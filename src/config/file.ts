import { existsSync, readFileSync, statSync } from 'node:fs';
import { messageOf } from '../core/text/display.ts';

export const MAX_CONFIG_BYTES = 5 * 1024 * 1024;

/** The file's bytes, or why it cannot be read. */
export function readConfigFile(path: string): Buffer | string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return 'it is not a regular file';
    return stats.size > MAX_CONFIG_BYTES ? 'the file is larger than the limit of 5 MiB' : readFileSync(path);
  } catch (error) {
    return existsSync(path) ? messageOf(error) : 'the file is missing; `carapace init` puts it back';
  }
}
