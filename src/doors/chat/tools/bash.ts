import * as v from 'valibot';
import { commandCall, statusOfCommand } from '../../../engine/commands/command-call.ts';
import type { SessionSandbox } from '../../../engine/commands/sandboxed.ts';
import { readInput } from '../../../engine/inputs.ts';
import { endingLines } from '../../views/command-output.ts';
import type { LongOutputs } from './long-output.ts';
import { schemaOf, type Tool } from './tool.ts';

const INPUT = v.object({ command: v.pipe(v.string(), v.description('The shell command.')) });
const LIVE_BYTES = 2000;

export function bashTool(sandbox: SessionSandbox, outputs: LongOutputs): Tool {
  return {
    name: 'bash',
    description:
      'Runs a shell command in a sandbox, starting in the working folder; use relative paths. By default it has no ' +
      'network and no credentials. It has no input, and whatever it starts ends with it.',
    inputSchema: schemaOf(INPUT),
    async prepare(args) {
      const { command } = readInput(INPUT, args);
      const call = await commandCall(sandbox, command);
      return {
        call,
        async run({ signal, onOutput }) {
          const collector = outputs.collect(call);
          const executed = await sandbox.execute({
            command,
            input: '',
            isMerged: true,
            signal,
            output(_channel, chunk) {
              collector.add(chunk);
              onOutput(chunk.subarray(-LIVE_BYTES).toString());
              return undefined;
            },
          });
          return { output: collector.finish(), status: statusOfCommand(executed), notes: endingLines(executed) };
        },
      };
    },
  };
}
