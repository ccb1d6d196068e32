import type { VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { plural } from '../../../src/core/text/display.ts';
import { Loaded } from '../../parts/card.tsx';
import { Checkbox } from '../../parts/controls.tsx';
import { ErrorNotice, UntrustedText } from '../../parts/text.tsx';
import { type Input, type Output, post } from '../../state/api.ts';
import { useTask } from '../../state/live.ts';
import { useLoaded } from '../../state/loaded.ts';
import { Path } from './path.tsx';

/** What the user asked to undo. With no action and no paths, it is the whole session. */
export interface UndoChoice extends Pick<Input<'undo-plan'>, 'action' | 'paths'> {
  readonly title: string;
}

interface Props {
  readonly session: string;
  readonly workspace: string | null;
  readonly choice: UndoChoice;
  onDone(result: Output<'undo'>): void;
  onClose(): void;
}

/** Shows an undo's plan, and carries out that very plan if the user agrees. */
export function UndoDialog({ session, workspace, choice: { title, ...selection }, onDone, onClose }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const task = useTask();
  const [force, setForce] = useState(false);
  const [refusals, setRefusals] = useState(0);
  const request = { session, ...selection, force };
  const plan = useLoaded(`${force} ${refusals}`, () => post('undo-plan', request));
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const total = plan.data ? plan.data.restored.total + plan.data.removed.total : 0;
  const isReady = total > 0 && !plan.isLoading && !task.isBusy;
  const apply = async (digest: string): Promise<void> => {
    try {
      onDone(await post('undo', { ...request, digest }));
      dialog.current?.close();
    } catch (error) {
      setRefusals(refusals + 1);
      throw error;
    }
  };
  return (
    <dialog ref={dialog} class="card undo" aria-labelledby={titleId} onClose={onClose}>
      <h2 id={titleId}>
        <UntrustedText text={title} />
      </h2>
      <ErrorNotice error={task.error} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: A long plan must be scrollable by keyboard. */}
      <section class="stack plan" aria-label="Plan" aria-busy={plan.isLoading} tabIndex={0}>
        <Loaded from={plan}>
          {({ restored, removed, left }) => (
            <>
              <p>
                {total === 0
                  ? 'There is nothing to put back.'
                  : `This restores ${plural(restored.total, 'path')} and removes ${removed.total}. It can be taken back.`}
              </p>
              <PlanPart title="Left as it is" part={left} workspace={workspace} />
              <PlanPart title="To remove" part={removed} workspace={workspace} />
              <PlanPart title="To restore" part={restored} workspace={workspace} />
            </>
          )}
        </Loaded>
      </section>
      {(force || plan.data?.can_force) && (
        <Checkbox isOn={force} onChange={setForce}>
          Also put back files that someone else has changed
        </Checkbox>
      )}
      <div class="inline wraps">
        <button type="button" onClick={() => dialog.current?.close()}>
          Cancel
        </button>
        {total > 0 && (
          <button
            type="button"
            class="primary"
            aria-disabled={!isReady}
            // The second half of a double click would agree to a plan that has only just appeared.
            onClick={({ detail }) => detail < 2 && isReady && task.run(() => apply(plan.data?.digest ?? ''))}
          >
            {task.isBusy ? 'Putting back…' : `Put back ${plural(total, 'path')}`}
          </button>
        )}
      </div>
    </dialog>
  );
}

interface PlanPartProps {
  readonly title: string;
  readonly part: Output<'undo-plan'>['left' | 'restored'];
  readonly workspace: string | null;
}

export function PlanPart({ title, part: { rows, total, omitted }, workspace }: PlanPartProps): VNode | null {
  if (total === 0) return null;
  return (
    <div class="field">
      <h3>
        {title}: {plural(total, 'path')}
      </h3>
      <ul class="breaks">
        {rows.map((row) => {
          const remark = 'reason' in row ? row.reason : row.note;
          return (
            <li key={`${row.path} ${remark}`}>
              <Path row={row} workspace={workspace} />
              {remark && (
                <small class="warn">
                  <UntrustedText text={remark} />
                </small>
              )}
            </li>
          );
        })}
      </ul>
      {omitted > 0 && <p class="muted">And {omitted} more.</p>}
    </div>
  );
}
