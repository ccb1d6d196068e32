import { join } from 'node:path';
import { CLI, connect, readLines, row, scratchHome } from './support.mjs';

export async function verifyCases(data) {
  const cases = readLines(join(data, 'verify-cases.jsonl'));
  const wrong = [];
  for (const { id, config, input, expect } of cases) {
    const { client } = await connect([CLI, 'mcp'], scratchHome(config));
    const { structuredContent } = await client.callTool({ name: 'carapace_verify', arguments: input });
    await client.close();
    if (![expect].flat().includes(structuredContent?.verdict)) wrong.push(`${id} (${structuredContent?.verdict})`);
  }
  console.log('Verification cases, each through a new server');
  row('right', `${cases.length - wrong.length} of ${cases.length}`, wrong.join(', '));
}
