import type { VNode } from 'preact';
import { post } from '../state/api.ts';
import { useTask } from '../state/live.ts';
import { ErrorNotice } from './text.tsx';

/** Stopping and resuming are two buttons in two places, so that a double click cannot undo a stop. */
export function StopButton({ stops, isStopped = false }: { stops: boolean; isStopped?: boolean }): VNode {
  const task = useTask();
  return (
    <>
      <button
        type="button"
        class={stops ? 'danger' : ''}
        aria-disabled={isStopped}
        onClick={() => task.run(() => post('stop', { stopped: stops }))}
      >
        {stops ? (isStopped ? 'Agents are stopped' : 'Stop all agents') : 'Resume agents'}
      </button>
      <ErrorNotice error={task.error} />
    </>
  );
}
