import type { StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { toJsonSchema } from '@valibot/to-json-schema';
import type { GenericSchema } from 'valibot';
import { onEndingSignal } from '../views/process.ts';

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

/** Many clients end a server with a signal, and never close its input. */
export function onSignal(cleanUp: () => unknown): void {
  onEndingSignal(async (_exitCode, signal) => {
    await cleanUp();
    process.kill(process.pid, signal);
  });
}
