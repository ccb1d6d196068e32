import type { LoggedAction, StoredAction } from '../../core/policy/stored-action.ts';
import { fromStored } from '../../core/policy/stored-action.ts';
import type { RecentAction } from '../../store/audit-log.ts';
import type { Event } from '../../store/event.ts';
import type { Runtime } from '../runtime.ts';
import { readOlderEntry, subjectOfOlderEntry } from './older-entries.ts';

/** Returns the stored action of a log entry. For an entry from before format 4, it is rebuilt from the text fields. */
export function loggedActionOf(runtime: Runtime, event: Event): LoggedAction {
  const stored = parseStoredAction(event.action);
  return stored ? fromStored(stored, { ...event, amount: event.amount ?? undefined }) : readOlderEntry(runtime, event);
}

/** The words that say what an entry's action is about. */
export function subjectOfEntry(entry: RecentAction): string {
  return entry.subject ?? subjectOfOlderEntry(entry);
}

function parseStoredAction(json: string | null): StoredAction | undefined {
  try {
    const stored = JSON.parse(json ?? 'null');
    return Array.isArray(stored?.effects) && Array.isArray(stored.parts) ? stored : undefined;
  } catch {
    // The entry's text fields can still be read. `audit verify` reports the damage.
    return undefined;
  }
}
