import { parse } from '@humanwhocodes/momoa';
import { readBytes } from '../../config/documents/document.ts';
import { decodeText } from '../../core/text/encoding.ts';
import type { Diagnostic } from './diagnostics.ts';
import { fault } from './diagnostics.ts';

/** What a host accepts beyond plain UTF-8 JSON. None of them accepts a trailing comma. */
export interface Tolerance {
  readonly comments: boolean;
  readonly byteOrderMark: boolean;
}

/**
 * Reports a settings file that Carapace can parse but the host cannot. Claude Code and Codex skip such a file,
 * including its hooks.
 */
export function strictnessDiagnostics(title: string, path: string, tolerance: Tolerance): Diagnostic[] {
  const ignored = (why: string, fix: string): Diagnostic[] => [
    fault('settings-ignored', `${title} cannot read ${path}, so none of its hooks run: ${why}.`, fix),
  ];
  const bytes = readBytes(path);
  if (!bytes) return [];
  const { text, encoding, hasBom } = decodeText(bytes);
  if (hasBom ? !tolerance.byteOrderMark : encoding !== 'utf-8')
    return ignored('its encoding is not plain UTF-8', 'Save it as UTF-8 with no byte order mark.');
  try {
    parse(text, { mode: tolerance.comments ? 'jsonc' : 'json' });
    return [];
  } catch (error) {
    const fix = `Remove ${tolerance.comments ? 'its' : 'its comments and'} trailing commas.`;
    return ignored(`it stops at line ${(error as { line?: number }).line ?? 1}`, fix);
  }
}
