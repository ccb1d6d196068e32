import type { StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { toJsonSchema } from '@valibot/to-json-schema';
import type { GenericSchema } from 'valibot';
import { onEndingSignal } from '../views/process.ts';

/** Wraps a schema so that the SDK publishes it without validating. The engine validates inputs for every door. */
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

/** Runs `cleanUp` before a signal ends the process. Many clients end a server that way, and never close its input. */
export function onSignal(cleanUp: () => unknown): void {
  onEndingSignal(async (_exitCode, signal) => {
    await cleanUp();
    process.kill(process.pid, signal);
  });
}
