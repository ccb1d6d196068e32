import type { VNode } from 'preact';
import { post } from '../state/api.ts';
import { useTask } from '../state/live.ts';
import { Failure } from './text.tsx';

/** Stopping and resuming are two buttons in two places, so that a double click cannot undo a stop. */
export function StopButton({ stops, isDone = false }: { stops: boolean; isDone?: boolean }): VNode {
  const task = useTask();
  return (
    <>
      <button
        type="button"
        class={stops ? 'danger' : ''}
        aria-disabled={isDone}
        onClick={() => task.run(() => post('stop', { stopped: stops }))}
      >
        {stops ? (isDone ? 'Agents are stopped' : 'Stop all agents') : 'Resume agents'}
      </button>
      <Failure error={task.error} />
    </>
  );
}
