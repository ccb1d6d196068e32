import { messageOf } from '../../src/core/text/display.ts';
import type { ConfigForm } from '../../src/engine/settings/config-form.ts';
import { ApiError, get, post } from './api.ts';
import { liveState } from './live.ts';
import { Store, useStore } from './store.ts';

/**
 * The config as it was loaded, and the unsaved changes from the forms. It is kept when the user moves between pages.
 */
export interface Draft {
  readonly form?: ConfigForm | undefined;
  readonly changes: Readonly<Record<string, unknown>>;
  readonly faults: Readonly<Record<string, string>>;
  readonly outcome?: { readonly isSaved: boolean; readonly text: string } | undefined;
}

export const draft = new Store<Draft>({ changes: {}, faults: {} });

const update = (parts: Partial<Draft>): void => draft.set({ ...draft.value, ...parts });
const asText = (value: unknown): string => (typeof value === 'object' ? JSON.stringify(value) : String(value));
const isSame = (a: unknown, b: unknown): boolean => asText(a) === asText(b);

export function isDirty({ changes }: Draft = draft.value): boolean {
  return Object.keys(changes).length > 0;
}

/**
 * Reloads the form when the file changes. A form with unsaved changes keeps its old version, so that saving detects the
 * conflict.
 */
export function syncDraftWithConfig(): void {
  const reload = async (): Promise<void> => {
    const version = typeof liveState.value === 'object' ? liveState.value.config.version : undefined;
    if (version === undefined || isDirty() || version === draft.value.form?.version) return;
    const form = await get('config', {}).catch((error) =>
      update({ outcome: { isSaved: false, text: messageOf(error) } }),
    );
    if (form && !isDirty()) update({ form });
  };
  liveState.listen(reload);
  let wasDirty = false;
  draft.listen(() => {
    if (wasDirty && !isDirty()) void reload();
    wasDirty = isDirty();
  });
  addEventListener('beforeunload', (event) => isDirty() && event.preventDefault());
}

export function changeSetting(key: string, value: unknown): void {
  const { [key]: _earlier, ...changes } = draft.value.changes;
  const { [key]: _cleared, ...faults } = draft.value.faults;
  const isAsSaved = isSame(value, draft.value.form?.fields[key]?.value);
  update({ changes: isAsSaved ? changes : { ...changes, [key]: value }, faults, outcome: undefined });
}

export function discardChanges(): void {
  update({ changes: {}, faults: {}, outcome: undefined });
}

export function showFaults(faults: Draft['faults']): void {
  update({ faults });
}

export async function saveDraft(): Promise<void> {
  const { form, changes } = draft.value;
  if (!form || !isDirty()) return;
  try {
    const saved = await post('save', { changes, version: form.version });
    const typedSince = Object.entries(draft.value.changes).filter(([key, value]) => value !== changes[key]);
    const outcome = { isSaved: true, text: "Saved. It applies to every agent's next action." };
    update({ form: saved, changes: Object.fromEntries(typedSince), faults: {}, outcome });
  } catch (error) {
    const isConflict = error instanceof ApiError && error.status === 409;
    const more = isConflict ? await rebaseChanges(form).catch(messageOf) : '';
    const outcome = {
      isSaved: false,
      text: `Not saved: ${messageOf(error).replace(/ Nothing was \w+\.$/, '')} ${more}`,
    };
    update({ faults: error instanceof ApiError ? error.faults : {}, outcome });
  }
}

/** Reapplies the unsaved changes on top of the current file. Returns a message that explains this to the user. */
async function rebaseChanges(before: ConfigForm): Promise<string> {
  const form = await get('config', {});
  const theirs = Object.keys(form.fields).filter((key) => !isSame(form.fields[key]?.value, before.fields[key]?.value));
  const changes = Object.entries(draft.value.changes).map(([key, mine]) => [
    key,
    mergeLists(before.fields[key]?.value, mine, form.fields[key]?.value),
  ]);
  update({ form, changes: Object.fromEntries(changes) });
  return `${theirs.length > 0 ? `That changed ${theirs.join(', ')}. ` : ''}Your changes are still here, on top of it. Look them over, and save again.`;
}

/**
 * A three-way merge that keeps both sides' additions to a list and removals from it. For any other value, `mine` wins.
 */
function mergeLists(base: unknown, mine: unknown, theirs: unknown): unknown {
  if (!Array.isArray(base) || !Array.isArray(mine) || !Array.isArray(theirs)) return mine;
  const [inBase, inMine, inTheirs] = [base, mine, theirs].map((list) => new Set(list.map(asText)));
  return [
    ...mine.filter((item) => inTheirs?.has(asText(item)) || !inBase?.has(asText(item))),
    ...theirs.filter((item) => !inBase?.has(asText(item)) && !inMine?.has(asText(item))),
  ];
}

export interface Setting<Value> {
  readonly value: Value;
  readonly about: string;
  readonly choices: readonly string[];
  readonly fault: string | undefined;
  set(value: Value): void;
}

export function useSetting<Value>(key: string): Setting<Value> {
  const { form, changes, faults } = useStore(draft);
  const { value, about = '', choices = [] } = form?.fields[key] ?? {};
  return {
    value: (key in changes ? changes[key] : value) as Value,
    about,
    choices,
    fault: faults[key],
    set: (next) => changeSetting(key, next),
  };
}
