import type { VNode } from 'preact';
import { Card, Loaded } from '../parts/card.tsx';
import { ErrorNotice, Sentence, Time, UntrustedText } from '../parts/text.tsx';
import { type Output, post } from '../state/api.ts';
import { useData, useTask } from '../state/live.ts';
import { RequestCard } from './approvals/request.tsx';

export function Approvals(): VNode {
  return (
    <Loaded from={useData('approvals', {})}>
      {({ requests, durations, grants }) => (
        <>
          {requests.length === 0 && (
            <div class="card empty">
              <strong>Nothing is waiting.</strong>
              <p class="muted">While the dashboard is open, an agent that needs approval waits for your answer here.</p>
            </div>
          )}
          {requests.map((request, position) => (
            <RequestCard key={request.id} request={request} position={position} durations={durations} />
          ))}
          <Grants grants={grants} />
        </>
      )}
    </Loaded>
  );
}

function Grants({ grants }: Pick<Output<'approvals'>, 'grants'>): VNode {
  const task = useTask();
  return (
    <Card
      title="Always allowed"
      about={grants.length === 0 ? 'Nothing is always allowed.' : 'Each lifts only the rules named, and never a block.'}
    >
      <ul class="rows">
        {grants.map(({ id, label, rules, workspace, session_id, expires }) => (
          <li key={id}>
            <span class="grows">
              <Sentence text={label.charAt(0).toUpperCase() + label.slice(1)} />{' '}
              <span class="rule">{rules.join(', ')}</span>
              <small class="muted">
                {workspace === null ? 'In session ' : 'In '}
                <UntrustedText text={workspace ?? session_id ?? ''} />
                {expires && (
                  <>
                    , until <Time at={expires} />
                  </>
                )}
              </small>
            </span>
            <button type="button" aria-label={`Revoke ${label}`} onClick={() => task.run(() => post('revoke', { id }))}>
              Revoke
            </button>
          </li>
        ))}
      </ul>
      <ErrorNotice error={task.error} />
    </Card>
  );
}
