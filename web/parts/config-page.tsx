import type { ComponentChildren, VNode } from 'preact';
import { plural } from '../../src/core/text/display.ts';
import type { ConfigForm } from '../../src/engine/settings/config-form.ts';
import { Mend } from '../pages/mend.tsx';
import { discard, draft, save } from '../state/draft.ts';
import { pulse, useTask } from '../state/live.ts';
import { linkTo } from '../state/route.ts';
import { useStore } from '../state/store.ts';
import { Loaded } from './card.tsx';
import { Notice, Sentence } from './text.tsx';

/** A page of forms over the config. While the file is unusable, it offers the way to mend it instead. */
export function ConfigPage({
  note,
  children,
}: {
  note?: string | undefined;
  children: (form: ConfigForm) => ComponentChildren;
}): VNode {
  const { form, outcome } = useStore(draft);
  const now = useStore(pulse);
  if (typeof now === 'object' && !now.config.is_usable) return <Mend />;
  return (
    <Loaded from={{ data: form, error: form ? undefined : outcome?.text }}>
      {(loaded) => (
        <>
          {loaded.problems.length > 0 && (
            <Notice tone="warn">
              {loaded.problems.slice(0, 5).map(({ key, line, message }) => (
                <p key={key + message}>
                  <Sentence text={`${line === undefined ? '' : `Line ${line}, `}\`${key}\`: ${message}.`} />
                </p>
              ))}
              <a href={linkTo('file')}>Edit config.json as text</a>
            </Notice>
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
      <button type="button" aria-disabled={count === 0} onClick={discard}>
        Discard
      </button>
      <button type="button" class="primary" aria-disabled={task.isBusy} onClick={() => task.run(save)}>
        Save
      </button>
    </div>
  );
}
