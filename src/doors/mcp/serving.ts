import type { StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { toJsonSchema } from '@valibot/to-json-schema';
import type { GenericSchema } from 'valibot';
import { messageOf, printable } from '../../text/display.ts';

/** A schema for the SDK to publish and not to apply: the guard checks inputs itself, alike for every door. */
export function advertised(schema: GenericSchema): StandardSchemaWithJSON {
  const json = (): Record<string, unknown> => {
    const { $schema: _dialect, ...rest } = toJsonSchema(schema, { target: 'draft-2020-12' });
    return rest;
  };
  return {
    '~standard': {
      version: 1,
      vendor: 'carapace',
      validate: (value) => ({ value }),
      jsonSchema: { input: json, output: json },
    },
  };
}

export function complain(error: unknown): void {
  process.stderr.write(`carapace: ${printable(messageOf(error)).slice(0, 500)}\n`);
}

/** Many clients end a server with a signal, and never close its input. */
export function onSignal(cleanUp: () => unknown): void {
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const)
    process.once(signal, async () => {
      await cleanUp();
      process.kill(process.pid, signal);
    });
}
