import type { VNode } from 'preact';
import { Badge, Banner, ErrorNotice, Time } from '../../parts/text.tsx';
import { post } from '../../state/api.ts';
import { useData, useTask } from '../../state/live.ts';

/** What `carapace audit verify` last found. */
export function AuditChainStatus(): VNode {
  const { report, checked, is_running = true, error } = useData('chain', {}).data ?? {};
  const task = useTask();
  return (
    <section class="stack" aria-label="Audit chain">
      <div class="inline wraps">
        <span>Audit chain</span>
        {report && <Badge label={report.ok ? 'intact' : 'broken'} tone={report.ok ? 'good' : 'bad'} />}
        {report && checked && (
          <span class="muted">
            {report.entries.toLocaleString()} {report.entries === 1 ? 'entry' : 'entries'} checked at{' '}
            <Time at={checked} />
          </span>
        )}
        <button
          type="button"
          class="quiet"
          aria-disabled={is_running}
          onClick={() => task.run(() => post('check', { what: 'chain' }))}
        >
          {is_running ? 'Checking…' : 'Check again'}
        </button>
      </div>
      <ErrorNotice error={task.error ?? error} />
      {report?.ok === false && (
        <Banner tone="bad">
          {report.problems.map(({ id, problem }) => (
            <p key={`${id}${problem}`}>{id === null ? problem : `Entry ${id}: ${problem}`}.</p>
          ))}
        </Banner>
      )}
    </section>
  );
}
