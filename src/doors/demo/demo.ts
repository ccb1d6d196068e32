import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI_ENTRY, VERSION } from '../../engine/build.ts';
import { paint } from '../views/style.ts';
import { DEMO_CONFIG, type DemoContext, SCENES } from './scenes.ts';

/** Plays a scripted agent against the real server. Its home is temporary, so the user's own is never touched. */
export async function playDemo(print: (line: string) => void): Promise<void> {
  const userHome = mkdtempSync(join(tmpdir(), 'carapace-demo-'));
  const client = new Client({ name: 'carapace-demo', version: VERSION });
  try {
    const home = join(userHome, '.carapace');
    const workspace = join(userHome, 'project');
    for (const folder of [home, workspace]) mkdirSync(folder, { mode: 0o700 });
    writeFileSync(join(home, 'config.json'), JSON.stringify(DEMO_CONFIG), { mode: 0o600 });
    const env = { HOME: userHome, CARAPACE_HOME: home };
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI_ENTRY, 'mcp'], env, cwd: workspace }),
    );
    const demo: DemoContext = {
      print,
      replay(prompt, steps) {
        const options = { input: JSON.stringify({ prompt, steps }), env, cwd: workspace, encoding: 'utf8' } as const;
        return JSON.parse(execFileSync(process.execPath, [CLI_ENTRY, 'replay', '-', '--json'], options));
      },
      async call(tool, args) {
        const result = await client.callTool({ name: `carapace_${tool}`, arguments: args });
        if (result.isError) throw new Error(`carapace_${tool} failed: ${JSON.stringify(result.content)}`);
        return result.structuredContent as never;
      },
    };
    print(
      `${paint('bold', 'Carapace demo')}: a scripted inbox agent, a real MCP client and the real server, in a temporary home.`,
    );
    for (const [index, { title, play }] of SCENES.entries()) {
      print(`\n${paint('bold', `${index + 1}. ${title}`)}`);
      await play(demo);
    }
  } finally {
    await client.close();
    rmSync(userHome, { recursive: true, force: true });
  }
}
