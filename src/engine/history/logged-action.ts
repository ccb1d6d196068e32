import type { LoggedAction, StoredAction } from '../../core/policy/stored-action.ts';
import { fromStored } from '../../core/policy/stored-action.ts';
import type { RecentAction } from '../../store/audit-log.ts';
import type { Event } from '../../store/event.ts';
import type { Runtime } from '../runtime.ts';
import { readOlderEntry, subjectOfOlderEntry } from './older-entries.ts';

/** The action of a log entry, as it was stored. An entry from before format 4 has only its sentence to go by. */
export function loggedActionOf(runtime: Runtime, event: Event): LoggedAction {
  const stored = parsed(event.action);
  return stored ? fromStored(stored, { ...event, amount: event.amount ?? undefined }) : readOlderEntry(runtime, event);
}

/** The words that say what an entry's action is about. */
export function subjectOfEntry(entry: RecentAction): string {
  return entry.subject ?? subjectOfOlderEntry(entry);
}

function parsed(json: string | null): StoredAction | undefined {
  try {
    const stored = JSON.parse(json ?? 'null');
    return Array.isArray(stored?.effects) && Array.isArray(stored.parts) ? stored : undefined;
  } catch {
    // `audit verify` reports a damaged entry. Its sentence can still be read.
    return undefined;
  }
}
