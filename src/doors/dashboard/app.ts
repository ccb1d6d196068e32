import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { stream, streamSSE } from 'hono/streaming';
import { messageOf, printableJson } from '../../core/text/display.ts';
import { Refusal } from '../../core/text/refusal.ts';
import { DIST_DIR } from '../../engine/build.ts';
import { readLog } from '../../engine/history/log.ts';
import { readInput } from '../../engine/inputs.ts';
import { ConcurrentEdit, FaultyChanges } from '../../engine/settings/config-form.ts';
import { CSV_HEADER, csvLine } from '../views/log.ts';
import type { AccessControl } from './access.ts';
import { type DataSources, GET_ROUTES, LOG_FILTER, POST_ROUTES } from './api.ts';
import type { StateWatcher } from './state-watcher.ts';

const STATIC_FILES = {
  '/': ['index.html', 'text/html'],
  '/app.js': ['app.js', 'text/javascript'],
  '/app.css': ['app.css', 'text/css'],
  '/icon.svg': ['icon.svg', 'image/svg+xml'],
} as const;

/** Large enough for the largest allowed config after JSON escaping. */
const MAX_BODY_BYTES = 12 * 2 ** 20;
const EXPORT_CHUNK_LENGTH = 65_536;

export function dashboardApp(sources: DataSources, access: AccessControl, watcher: StateWatcher): Hono {
  const app = new Hono();
  app.use(access.middleware);
  app.use(
    bodyLimit({
      maxSize: MAX_BODY_BYTES,
      onError: (context) => context.json({ error: 'The request is too large.' }, 413),
    }),
  );
  for (const [path, [name, type]] of Object.entries(STATIC_FILES)) {
    const content = readFileSync(join(DIST_DIR, 'web', name), 'utf8');
    app.get(path, (context) => context.body(content, 200, { 'content-type': `${type}; charset=utf-8` }));
  }
  for (const [name, handler] of Object.entries(GET_ROUTES))
    app.get(`/api/${name}`, (context) => context.json(handler(sources, queryOf(context) as never) as object));
  for (const [name, handler] of Object.entries(POST_ROUTES))
    app.post(`/api/${name}`, async (context) => {
      const body = await context.req.json().catch(() => Promise.reject(new Refusal('The request is not JSON.')));
      return context.json(handler(sources, body as never) as object);
    });
  app.get('/api/pulse', (context) => context.json(watcher.state()));
  app.get('/api/events', (context) =>
    streamSSE(context, async (events) => {
      const unsubscribe = watcher.subscribe(
        (state) => void events.writeSSE({ data: JSON.stringify(state), retry: 1000 }),
      );
      await new Promise<void>((resolve) => events.onAbort(resolve));
      unsubscribe();
    }),
  );
  app.get('/api/export.csv', (context) => exportLog(context, sources, 'csv'));
  app.get('/api/export.json', (context) => exportLog(context, sources, 'json'));
  app.notFound((context) => context.json({ error: 'There is nothing at this address.' }, 404));
  app.onError((error, context) => {
    const status = error instanceof ConcurrentEdit ? 409 : error instanceof Refusal ? 400 : 500;
    return context.json(
      { error: messageOf(error), faults: error instanceof FaultyChanges ? error.faults : undefined },
      status,
    );
  });
  return app;
}

/** Drops empty parameters, because an empty form field means no filter. */
function queryOf({ req }: Context): object {
  return Object.fromEntries(Object.entries(req.query()).filter(([, value]) => value !== ''));
}

/** Streams every matching entry, oldest first, in constant memory. */
function exportLog(context: Context, { runtime }: DataSources, format: 'csv' | 'json'): Response {
  const filter = readInput(LOG_FILTER, queryOf(context));
  context.header('content-type', `${format === 'csv' ? 'text/csv' : 'application/json'}; charset=utf-8`);
  context.header('content-disposition', `attachment; filename="carapace-log.${format}"`);
  return stream(context, async (download) => {
    // Without a byte order mark, Excel reads the file in a legacy code page.
    let buffered = format === 'csv' ? `\uFEFF${CSV_HEADER}\r\n` : '[';
    let separator = '\n';
    for (const entry of readLog(runtime, filter)) {
      buffered += format === 'csv' ? `${csvLine(entry)}\r\n` : separator + printableJson(entry);
      separator = ',\n';
      if (buffered.length < EXPORT_CHUNK_LENGTH) continue;
      await download.write(buffered);
      await yieldToEventLoop();
      buffered = '';
      if (download.aborted) return;
    }
    await download.write(format === 'csv' ? buffered : `${buffered}\n]\n`);
  });
}
