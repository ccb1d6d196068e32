import { existsSync } from 'node:fs';
import { CLAUDE_CODE } from './claude-code.ts';
import { CODEX } from './codex.ts';
import { GEMINI } from './gemini.ts';
import { findProgram, type Host } from './host.ts';
import { OPENCLAW } from './openclaw.ts';

export const HOSTS: readonly Host[] = [CLAUDE_CODE, CODEX, GEMINI, OPENCLAW];

/** A host that came with an editor or a desktop app is on no PATH, but it leaves settings. */
export function isInstalled(host: Host, home: string): boolean {
  const isOnPath = host.program !== undefined && findProgram(host.program) !== undefined;
  return isOnPath || host.files(home).some(({ path }) => existsSync(path));
}
