import { describe, expect, test } from 'vitest';
import { cli, inUserHome } from '../support/carapace.js';

// The commands are only text for the classifier. None is run.
function rulesFor(command, env) {
  return JSON.parse(cli(['check', '--json', '--', command], { env }).stdout).findings.map(({ rule }) => rule);
}

describe.for([
  ['claude-code', 'CLAUDE_CONFIG_DIR', 'settings.json', '.credentials.json'],
  ['codex', 'CODEX_HOME', 'hooks.json', 'auth.json'],
  ['gemini', 'GEMINI_CLI_HOME', '.gemini/settings.json', '.gemini/oauth_creds.json'],
  ['openclaw', 'OPENCLAW_STATE_DIR', 'openclaw.json', 'credentials/whatsapp.json'],
])('%s with %s set', ([host, variable, hookFile, login]) => {
  test('has its hooks and its login guarded in that folder, and nothing else there', () => {
    const env = { [variable]: inUserHome('Moved'), PATH: '' };
    expect(cli(['install', host, '--yes'], { env }).status).toBe(0);
    expect(rulesFor(`echo '{}' > ~/Moved/${hookFile}`, env)).toContain('guard.hooks');
    expect(rulesFor(`cat ~/Moved/${login}`, env)).toContain('credentials.read');
    expect(rulesFor(`echo '{}' > ~/Moved/notes.json; cat ~/Moved/${hookFile}`, env)).toEqual([]);
    expect(rulesFor(`echo '{}' > ~/Moved/${hookFile}`, {})).not.toContain('guard.hooks');
  });
});
