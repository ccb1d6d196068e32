import { Refusal } from '../../core/text/refusal.ts';
import type { Grant } from '../../store/approvals.ts';
import { createHomeDir, locateHome, type Watcher } from '../../store/home.ts';
import { HEARTBEAT_MS, isStopped, markWatched, setStopped, stopWatching } from '../../store/signals.ts';
import { recordAdmin } from '../admin-log.ts';
import type { Runtime } from '../runtime.ts';
import { describeScope } from './requests.ts';

export type { Grant };

/** Sets or lifts the emergency stop, without needing the database. Returns whether that changed anything. */
export function setEmergencyStop(stopped: boolean): boolean {
  const home = locateHome();
  createHomeDir(home);
  const wasStopped = isStopped(home);
  setStopped(home, stopped);
  return wasStopped !== stopped;
}

export function isEmergencyStopOn({ home }: Runtime): boolean {
  return isStopped(home);
}

export function recordEmergencyStop(runtime: Runtime, stopped: boolean): void {
  runtime.store.db.write(() =>
    recordAdmin(runtime, stopped ? 'stop' : 'resume', 'all agents', stopped ? 'Emergency stop.' : 'Resumed.'),
  );
}

export function standingGrants({ store, now }: Runtime): Grant[] {
  return store.approvals.grants(now());
}

/** Revokes one grant, or all. Returns how many. */
export function revokeGrants(runtime: Runtime, id: number | 'all'): number {
  const revoke = (): number => {
    const grants = standingGrants(runtime).filter((grant) => id === 'all' || grant.id === id);
    if (grants.length === 0 && id !== 'all')
      throw new Refusal(`There is no grant ${id}. \`carapace grants\` lists them.`);
    for (const grant of grants) {
      runtime.store.approvals.removeGrant(grant.id);
      recordAdmin(runtime, 'grant_revoke', String(grant.id), `Revoked ${describeScope(grant.scope)}.`);
    }
    return grants.length;
  };
  return runtime.store.db.write(revoke, { durable: true });
}

/**
 * Signals that a person is watching the queue, so that hooks wait for an answer. Returns a function that stops this.
 */
export function watchQueue({ home }: Runtime, watcher: Watcher): () => void {
  const beat = (): void => {
    try {
      markWatched(home, watcher);
    } catch {
      // Without a heartbeat, hooks deny at once. Their requests can still be answered.
    }
  };
  beat();
  const timer = setInterval(beat, HEARTBEAT_MS);
  return () => {
    clearInterval(timer);
    stopWatching(home, watcher);
  };
}
