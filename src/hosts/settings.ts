import { settingsIn as claudeCode } from './claude-code/settings.ts';
import { TRANSCRIPTS as claudeCodeTranscripts } from './claude-code/transcripts.ts';
import { settingsIn as codex } from './codex/settings.ts';
import { TRANSCRIPTS as codexTranscripts } from './codex/transcripts.ts';
import { settingsIn as copilot } from './copilot/settings.ts';
import { TRANSCRIPTS as copilotTranscripts } from './copilot/transcripts.ts';
import { settingsIn as cursor } from './cursor/settings.ts';
import { settingsIn as gemini } from './gemini/settings.ts';
import { TRANSCRIPTS as geminiTranscripts } from './gemini/transcripts.ts';
import type { Host } from './host.ts';
import { settingsOfClient } from './mcp-clients/settings.ts';
import { settingsIn as openclaw } from './openclaw/settings.ts';
import { TRANSCRIPTS as openclawTranscripts } from './openclaw/transcripts.ts';
import { settingsIn as opencode } from './opencode/settings.ts';
import { TRANSCRIPTS as opencodeTranscripts } from './opencode/transcripts.ts';
import type { HostSettings } from './shared/host-settings.ts';
import type { Environment } from './shared/paths.ts';
import type { TranscriptFormat } from './shared/transcripts.ts';

// These are kept out of `index.ts`, because a hook has no use for them and must not pay for loading their parsers.
const SETTINGS: Readonly<Record<string, (env: Environment) => HostSettings>> = {
  'claude-code': claudeCode,
  codex,
  gemini,
  openclaw,
  copilot,
  opencode,
  cursor,
};

const TRANSCRIPTS: Readonly<Record<string, TranscriptFormat>> = {
  'claude-code': claudeCodeTranscripts,
  codex: codexTranscripts,
  gemini: geminiTranscripts,
  openclaw: openclawTranscripts,
  copilot: copilotTranscripts,
  opencode: opencodeTranscripts,
};

/** Undefined for a host whose transcripts Carapace cannot read. */
export function transcriptsOf({ name }: Host): TranscriptFormat | undefined {
  return TRANSCRIPTS[name];
}

/** `env` is the environment in which the host would start, which chooses the profile. */
export function settingsOf({ name, title, serverFile }: Host, env: Environment = process.env): HostSettings {
  const settings = serverFile ? settingsOfClient(title, serverFile, env) : SETTINGS[name]?.(env);
  if (!settings) throw new Error(`${name} is not listed in hosts/settings.ts`);
  return settings;
}
