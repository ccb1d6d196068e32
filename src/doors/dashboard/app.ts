import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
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
import type { Access } from './access.ts';
import { FILTER, READS, type Sources, WRITES } from './api.ts';
import type { Heart } from './pulse.ts';

const FILES = {
  '/': ['index.html', 'text/html'],
  '/app.js': ['app.js', 'text/javascript'],
  '/app.css': ['app.css', 'text/css'],
  '/icon.svg': ['icon.svg', 'image/svg+xml'],
} as const;

/** Room for the largest config, escaped. */
const MAX_BODY_BYTES = 12 * 2 ** 20;
const EXPORT_CHUNK = 65_536;

export function dashboardApp(sources: Sources, access: Access, heart: Heart): Hono {
  const app = new Hono();
  app.use(access.guard);
  app.use(
    bodyLimit({
      maxSize: MAX_BODY_BYTES,
      onError: (context) => context.json({ error: 'The request is too large.' }, 413),
    }),
  );
  for (const [path, [name, type]] of Object.entries(FILES)) {
    const content = readFileSync(join(DIST_DIR, 'web', name), 'utf8');
    app.get(path, (context) => context.body(content, 200, { 'content-type': `${type}; charset=utf-8` }));
  }
  for (const [name, answer] of Object.entries(READS))
    app.get(`/api/${name}`, (context) => context.json(answer(sources, queryOf(context) as never) as object));
  for (const [name, answer] of Object.entries(WRITES))
    app.post(`/api/${name}`, async (context) => {
      const body = await context.req.json().catch(() => Promise.reject(new Refusal('The request is not JSON.')));
      return context.json(answer(sources, body as never) as object);
    });
  app.get('/api/pulse', (context) => context.json(heart.pulse()));
  app.get('/api/events', (context) =>
    streamSSE(context, async (events) => {
      const leave = heart.listen((pulse) => void events.writeSSE({ data: JSON.stringify(pulse), retry: 1000 }));
      await new Promise<void>((resolve) => events.onAbort(resolve));
      leave();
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

/** An empty field of a form filters nothing. */
function queryOf({ req }: Context): object {
  return Object.fromEntries(Object.entries(req.query()).filter(([, value]) => value !== ''));
}

/** Every matching entry, oldest first, in flat memory. */
function exportLog(context: Context, { runtime }: Sources, format: 'csv' | 'json'): Response {
  const filter = readInput(FILTER, queryOf(context));
  context.header('content-type', `${format === 'csv' ? 'text/csv' : 'application/json'}; charset=utf-8`);
  context.header('content-disposition', `attachment; filename="carapace-log.${format}"`);
  return stream(context, async (download) => {
    // Without the mark, Excel reads the file in a legacy code page.
    let held = format === 'csv' ? `\uFEFF${CSV_HEADER}\r\n` : '[';
    let separator = '\n';
    for (const entry of readLog(runtime, filter)) {
      held += format === 'csv' ? `${csvLine(entry)}\r\n` : separator + printableJson(entry);
      separator = ',\n';
      if (held.length < EXPORT_CHUNK) continue;
      await download.write(held);
      await breathe();
      held = '';
      if (download.aborted) return;
    }
    await download.write(format === 'csv' ? held : `${held}\n]\n`);
  });
}
