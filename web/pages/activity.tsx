import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { printable } from '../../src/core/text/display.ts';
import { Loaded } from '../parts/card.tsx';
import { Check, Select, Text } from '../parts/controls.tsx';
import { queryOf } from '../state/api.ts';
import { useData, useSettled } from '../state/live.ts';
import { linkTo, type Route, route, setParams } from '../state/route.ts';
import { useStore } from '../state/store.ts';
import { Chain } from './activity/chain.tsx';
import { EntryList } from './activity/entries.tsx';

const VERDICTS = ['pass', 'ask', 'block', 'approved', 'rejected', 'success', 'partial', 'failure'];
const TIMES = [
  ['', 'any'],
  ['1', 'the last hour'],
  ['24', 'the last 24 hours'],
  ['168', 'the last 7 days'],
  ['720', 'the last 30 days'],
  ['day', 'one day…'],
] as const;
const MINUTE_MS = 60_000;

function timeSpan({ hours, day }: Route['params']): { since?: number; until?: number } {
  const start = new Date(`${day}T00:00`);
  if (hours === 'day')
    return start.getTime() > 0 ? { since: start.getTime(), until: start.setDate(start.getDate() + 1) } : {};
  // To the minute, so that it is not another question each time the page is drawn.
  return Number(hours) > 0
    ? { since: Math.max(0, Math.floor(Date.now() / MINUTE_MS - Number(hours) * 60) * MINUTE_MS) }
    : {};
}

export function Activity(): VNode {
  const { params } = useStore(route);
  const { verdict, level, agent, session, all, before } = params;
  const [openId, setOpenId] = useState<number>();
  const filter = { search: useSettled(params.search, 200), verdict, level, agent, session, ...timeSpan(params) };
  const fetched = useData('activity', { ...filter, all, before });
  const [held, setHeld] = useState(fetched.data);
  const entries = (openId === undefined ? fetched.data : held)?.entries;
  const go = (changed: Route['params']): void => {
    setOpenId(undefined);
    setParams({ before: undefined, ...changed });
  };
  const isFiltered = queryOf(filter) !== '';
  return (
    <>
      <Filters params={params} agents={fetched.data?.agents ?? []} onChange={go} />
      <div class="inline wraps">
        <Check isOn={Boolean(all)} onChange={(isOn) => go({ all: isOn ? 'yes' : undefined })}>
          List answers and outcomes separately
        </Check>
        <span class="muted grows" role="status">
          {openId !== undefined ? 'Paused while a row is open' : before ? 'Older entries' : ''}
        </span>
        <div class="inline">
          {(['csv', 'json'] as const).map((format) => (
            <a
              key={format}
              class="button"
              href={`/api/export.${format}${queryOf(filter)}`}
              download
              title="Every entry that fits the filters, outcomes included"
            >
              Export {format.toUpperCase()}
            </a>
          ))}
        </div>
      </div>
      <Loaded from={{ ...fetched, data: entries }}>
        {(shown) =>
          shown.length === 0 ? (
            <div class="card empty">
              <strong>{isFiltered ? 'No entry fits these filters.' : 'Nothing has been logged yet.'}</strong>
              <a href={linkTo(isFiltered ? 'activity' : 'overview')}>
                {isFiltered ? 'Clear the filters' : 'Connect an agent'}
              </a>
            </div>
          ) : (
            <EntryList
              entries={shown}
              openId={openId}
              onOpen={(id) => {
                // Rows must not move from under someone who is reading one.
                if (openId === undefined) setHeld(fetched.data);
                setOpenId(id);
              }}
            />
          )
        }
      </Loaded>
      <div class="inline wraps">
        {before && (
          <button type="button" onClick={() => go({})}>
            Newest
          </button>
        )}
        {fetched.data?.has_more && (
          <a
            class="button"
            href={linkTo('activity', { ...params, before: entries?.at(-1)?.id })}
            onClick={() => setOpenId(undefined)}
          >
            Older
          </a>
        )}
      </div>
    </>
  );
}

function Filters({
  params,
  agents,
  onChange,
}: {
  params: Route['params'];
  agents: string[];
  onChange(params: Route['params']): void;
}): VNode {
  const bound = (name: string): { value: string; onChange(value: string): void } => ({
    value: params[name] ?? '',
    onChange: (value) => onChange({ [name]: value }),
  });
  const any = ['', 'any'] as const;
  return (
    <>
      <Chain />
      <search class="filters">
        <Text label="Search" placeholder="A command, address, path or reason" {...bound('search')} />
        <Select label="Verdict" options={[any, ...VERDICTS]} {...bound('verdict')} />
        <Select label="Level" options={[any, 'safe', 'warning', 'danger']} {...bound('level')} />
        <Select
          label="Agent"
          options={[any, ...agents.map((name) => [name, printable(name)] as const)]}
          {...bound('agent')}
        />
        <Text label="Session" placeholder="Its id" {...bound('session')} />
        <Select label="Time" options={TIMES} {...bound('hours')} />
        {params.hours === 'day' && (
          <label class="field">
            Day
            <input
              type="date"
              value={params.day}
              onInput={({ currentTarget }) => onChange({ day: currentTarget.value })}
            />
          </label>
        )}
      </search>
    </>
  );
}
