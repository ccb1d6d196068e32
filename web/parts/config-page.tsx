import type { ComponentChildren, VNode } from 'preact';
import { plural } from '../../src/core/text/display.ts';
import type { ConfigForm } from '../../src/engine/settings/config-form.ts';
import { ConfigFileEditor } from '../pages/config-file.tsx';
import { discardChanges, draft, saveDraft } from '../state/draft.ts';
import { liveState, useTask } from '../state/live.ts';
import { linkTo } from '../state/route.ts';
import { useStore } from '../state/store.ts';
import { Loaded } from './card.tsx';
import { Banner, Sentence } from './text.tsx';

/**
 * A page of config forms. While the file is unusable, it shows the text editor instead, so that the user can fix it.
 */
export function ConfigPage({
  note,
  children,
}: {
  note?: string | undefined;
  children: (form: ConfigForm) => ComponentChildren;
}): VNode {
  const { form, outcome } = useStore(draft);
  const latest = useStore(liveState);
  if (typeof latest === 'object' && !latest.config.is_usable) return <ConfigFileEditor />;
  return (
    <Loaded from={{ data: form, error: form ? undefined : outcome?.text }}>
      {(loaded) => (
        <>
          {loaded.problems.length > 0 && (
            <Banner tone="warn">
              {loaded.problems.slice(0, 5).map(({ key, line, message }) => (
                <p key={key + message}>
                  <Sentence text={`${line === undefined ? '' : `Line ${line}, `}\`${key}\`: ${message}.`} />
                </p>
              ))}
              <a href={linkTo('file')}>Edit config.json as text</a>
            </Banner>
          )}
          {children(loaded)}
          <SaveBar note={note} />
        </>
      )}
    </Loaded>
  );
}

function SaveBar({ note = '' }: { note?: string | undefined }): VNode {
  const { changes, outcome } = useStore(draft);
  const task = useTask();
  const count = Object.keys(changes).length;
  const state = count > 0 ? `${plural(count, 'unsaved change')}. ${note}` : 'No unsaved changes.';
  return (
    <div class={`save-bar ${count > 0 ? 'dirty' : ''}`}>
      <p role="status" class={outcome ? (outcome.isSaved ? 'good' : 'bad') : count > 0 ? '' : 'muted'}>
        <Sentence text={outcome?.text ?? state} />
      </p>
      <button type="button" aria-disabled={count === 0} onClick={discardChanges}>
        Discard
      </button>
      <button type="button" class="primary" aria-disabled={task.isBusy} onClick={() => task.run(saveDraft)}>
        Save
      </button>
    </div>
  );
}
