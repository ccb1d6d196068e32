import { readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Channel, type Handler } from './channel.ts';
import { isListening, namedResident, runningResident, startMarker } from './control.ts';
import { pointerFile, residentFolder } from './protocol.ts';

export interface ServerOptions {
  readonly home: string;
  readonly instance: string;
  /** The resident exits when one of these files changes or goes, such as its own code. */
  readonly dependsOn: readonly string[];
  readonly handle: Handler;
  /** The entry file of this build. An event for another one ends the resident. */
  readonly entry: string;
  /** It is asked again and again, with the time since the last event. */
  isNeeded(idleMs: number): boolean;
}

const POLL_MS = 250;
const POLLS_PER_SWEEP = 40;

/** Serves a home until the resident is idle, replaced or out of date. */
export async function serveResident(options: ServerOptions): Promise<void> {
  const { home, instance, dependsOn, handle, entry } = options;
  if (runningResident(home)) return;
  const folder = join(residentFolder(home), instance);
  const files = identityOf(dependsOn);
  removeStaleChannels(home);
  const channel = new Channel(folder, instance);
  const isCurrent = (): boolean => namedResident(home)?.instance === instance;
  let lastEventAt = performance.now();
  let polls = 0;
  const isNeeded = (): boolean =>
    isCurrent() && identityOf(dependsOn) === files && options.isNeeded(performance.now() - lastEventAt);
  const timer = setInterval(() => {
    try {
      if (!isNeeded()) channel.close();
      else if (++polls % POLLS_PER_SWEEP === 0) channel.releaseAbandoned();
    } catch {
      // The home has become unusable. Hooks that run directly will say why.
      channel.close();
    }
  }, POLL_MS);
  try {
    writeFileSync(join(folder, 'current'), `${instance} ${process.pid}\n`, { mode: 0o600 });
    renameSync(join(folder, 'current'), pointerFile(home));
    rmSync(startMarker(home), { force: true });
    await channel.serve(async (request, isWithdrawn) => {
      lastEventAt = performance.now();
      if (request.entry === entry && identityOf(dependsOn) === files) return handle(request, isWithdrawn);
      channel.close();
      return undefined;
    });
  } finally {
    clearInterval(timer);
    if (isCurrent()) rmSync(pointerFile(home), { force: true });
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function identityOf(paths: readonly string[]): string {
  return paths
    .map((path) => statSync(path, { throwIfNoEntry: false }))
    .map((stats) => `${stats?.ino} ${stats?.ctimeMs}`)
    .join();
}

function removeStaleChannels(home: string): void {
  for (const name of readdirSync(residentFolder(home)))
    if (/^[\da-f]+$/.test(name) && !isListening(home, name))
      rmSync(join(residentFolder(home), name), { recursive: true, force: true, maxRetries: 3 });
}
