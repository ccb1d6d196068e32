import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { plural } from '../../src/core/text/display.ts';
import { Card, Loaded, Meter } from '../parts/card.tsx';
import { ActivityChart } from '../parts/charts.tsx';
import {
  Badge,
  dayOf,
  ErrorNotice,
  hourOf,
  money,
  Sentence,
  Time,
  type Tone,
  toneOf,
  UntrustedText,
} from '../parts/text.tsx';
import { type Output, post } from '../state/api.ts';
import { useData, useTask } from '../state/live.ts';
import { linkTo } from '../state/route.ts';
import { Agents } from './overview/agents.tsx';

type Data = Output<'overview'>;

const HEALTH = {
  HEALTHY: ['good', 'Healthy'],
  WARNING: ['warn', 'Warning'],
  ALERT: ['bad', 'Alert'],
} as const;

export function Overview(): VNode {
  return (
    <Loaded from={useData('overview', {})}>
      {(data) => (
        <>
          {data.latest_agent === null && <GetStarted data={data} />}
          <Tiles data={data} />
          {data.latest_agent !== null && <Activity data={data} />}
          <div class="pair">
            <Agents data={data} />
            <div class="stack">
              {data.latest_agent !== null && <LatestBlocks entries={data.stopped} />}
              {data.spending.charges.length > 0 && <Charges charges={data.spending.charges} />}
            </div>
          </div>
        </>
      )}
    </Loaded>
  );
}

function GetStarted({ data: { agents, status } }: { data: Data }): VNode {
  const done = (isDone: boolean): VNode | false => isDone && <Badge label="done" tone="good" />;
  return (
    <Card title="Get started" about="No agent has called yet. Its first action will show here as it happens.">
      <ol class="steps">
        <li>
          <strong>Connect an agent.</strong> {done(agents.some(({ guard }) => guard === 'enforced'))}
          <p>
            In a terminal, <code>carapace init</code> finds the supported agents on this machine, and asks before it
            changes anything. Then restart the agent. If it finds none, try <code>carapace chat</code>.
          </p>
        </li>
        <li>
          <strong>Set your rules.</strong>
          <p>
            The built-in ones already stop destructive commands. Add your limits, contacts and sites under{' '}
            <a href={linkTo('rules')}>Rules</a>.
          </p>
        </li>
        <li>
          <strong>Say what agents are for.</strong> {done(status.anchor.has_goals)}
          <p>
            With <a href={linkTo('goals')}>goals</a>, Carapace can tell when an agent wanders off.
          </p>
        </li>
      </ol>
    </Card>
  );
}

function Tile({
  label,
  figure,
  tone = 'plain',
  children,
}: {
  label: string;
  figure: string;
  tone?: Tone;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="card tile" aria-label={label}>
      <h2>{label}</h2>
      <p class={`figure ${tone}`}>{figure}</p>
      {children}
    </section>
  );
}

function Tiles({ data: { status, spending, latest_agent } }: { data: Data }): VNode {
  const { health, health_reasons, security, anchor, session } = status;
  const [tone, word] = HEALTH[health];
  const share = spending.limit > 0 ? spending.used / spending.limit : 1;
  const reasons = health_reasons.length > 0 ? health_reasons : [`The config is in force, in ${security.mode} mode.`];
  return (
    <div class="tiles">
      <Tile label="Health" figure={word} tone={tone}>
        {reasons.map((reason) => (
          <p key={reason} class="muted">
            <Sentence text={reason} />
          </p>
        ))}
      </Tile>
      <Tile label="Spent today" figure={money(spending.used)}>
        <Meter
          label={`${Math.round(share * 100)}% of the daily limit`}
          share={share}
          tone={share >= 1 ? 'bad' : share >= 0.8 ? 'warn' : 'good'}
        />
        <p class="muted">
          of {money(spending.limit)}; {money(spending.remaining)} left
        </p>
      </Tile>
      <Tile
        label="Drift"
        figure={anchor.has_goals ? anchor.drift_level : 'not measured'}
        tone={toneOf(anchor.drift_level)}
      >
        <p class="muted">
          {!anchor.has_goals ? (
            <a href={linkTo('goals')}>Set goals</a>
          ) : latest_agent === null ? (
            'No session yet'
          ) : (
            <a href={linkTo('sessions', { id: session.session_start })}>
              Latest session, <UntrustedText text={latest_agent} />
            </a>
          )}
        </p>
      </Tile>
      <Tile label="Key rotates in" figure={`${Math.ceil(security.key_rotates_in_minutes)} min`}>
        <p class="muted">The current key is {plural(security.key_age_minutes, 'minute')} old.</p>
      </Tile>
    </div>
  );
}

function Activity({ data: { hours, days } }: { data: Data }): VNode {
  const [isByDay, setByDay] = useState(false);
  const choice = (
    <div class="segments">
      {['24 hours', '30 days'].map((label, index) => (
        <button
          key={label}
          type="button"
          aria-pressed={isByDay === (index === 1)}
          onClick={() => setByDay(index === 1)}
        >
          {label}
        </button>
      ))}
    </div>
  );
  return (
    <Card title="Actions" aside={choice}>
      <ActivityChart periods={isByDay ? days : hours} labelOf={isByDay ? dayOf : hourOf} />
    </Card>
  );
}

function LatestBlocks({ entries }: { entries: Data['stopped'] }): VNode {
  return (
    <Card
      title="Latest blocks"
      about={entries.length === 0 ? 'Nothing has been blocked.' : undefined}
      aside={<a href={linkTo('activity', { verdict: 'block' })}>See all</a>}
    >
      <ul class="rows">
        {entries.map(({ id, target, timestamp, reason }) => (
          <li key={id}>
            <span class="mono clipped grows">
              <UntrustedText text={target} />
            </span>
            <span class="muted">
              <Time at={timestamp} />
            </span>
            <small class="muted clipped whole">
              <Sentence text={reason} />
            </small>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Charges({ charges }: { charges: Data['spending']['charges'] }): VNode {
  const task = useTask();
  return (
    <Card title="Latest charges today">
      <ul class="rows">
        {charges.toReversed().map(({ id, amount, state, target }) => (
          <li key={id}>
            <strong>{money(amount)}</strong>
            <span class="clipped grows">
              <UntrustedText text={target} />
            </span>
            <Badge label={state} />
            {state === 'reserved' && (
              <button
                type="button"
                aria-label={`Release ${money(amount)}, which was not spent`}
                onClick={() => task.run(() => post('release', { id }))}
              >
                Release
              </button>
            )}
          </li>
        ))}
      </ul>
      <ErrorNotice error={task.error} />
    </Card>
  );
}
