import type { Store } from '../store/store.ts';
import { storedFields } from './redaction.ts';

interface AdminLog {
  readonly store: Store;
  now(): number;
  /** The door that the user's own changes are logged under. Default: `cli`. */
  readonly adminDoor?: string;
}

/** Records something that the user did to Carapace itself. Call inside a write transaction. */
export function recordAdmin(runtime: AdminLog, type: string, target: string, description: string): void {
  const stored = storedFields(runtime.store, { type, target, description });
  runtime.store.audit.append({
    ...stored,
    at: runtime.now(),
    session: '',
    door: runtime.adminDoor ?? 'cli',
    kind: 'admin',
    level: null,
    verdict: 'success',
    reason: '',
    verified: false,
    ref: null,
    detail: {},
  });
}
