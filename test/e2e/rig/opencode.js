// How to run opencode offline. This is its entry in `hosts.js`.
import { join } from 'node:path';
import { inProject, ROOT } from '../../support/carapace.js';

const PROGRAM = join(ROOT, `test/e2e/hosts/node_modules/opencode-linux-${process.arch}/bin/opencode`);

/** opencode waits for npm to put its plugin library into each folder of settings, unless these files say that it is there. */
export const asIfInstalled = (folder) => ({
  [`${folder}/.gitignore`]: '*\n',
  [`${folder}/node_modules/.keep`]: '',
  [`${folder}/package-lock.json`]: JSON.stringify({
    packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } },
  }),
});

export const opencodeAt = (model) => ({
  needs: [PROGRAM],
  files: () => ({
    ...asIfInstalled('.config/opencode'),
    ...asIfInstalled('.opencode'),
    '.config/opencode/opencode.jsonc': `// Offline.\n${JSON.stringify({
      $schema: 'https://opencode.ai/config.json',
      model: 'scripted/m',
      provider: {
        scripted: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${model}/v1`, apiKey: '{env:SCRIPTED_KEY}' },
          models: { m: {}, 'gpt-5': {} },
        },
      },
      mcp: {
        shop: {
          type: 'local',
          command: [process.execPath, join(import.meta.dirname, 'shop-server.js'), inProject('paid.mark')],
        },
      },
    })}\n`,
  }),
  env: { SCRIPTED_KEY: 'not-a-key', OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1' },
  command: [PROGRAM, 'run', 'go'],
  modes: { 'auto mode': ['--auto'] },
  read: (filePath) => ({ name: 'read', args: { filePath } }),
  shell: (command) => ({ name: 'bash', args: { command } }),
  mcp: (server, tool, args) => ({ name: `${server}_${tool}`, args }),
});
