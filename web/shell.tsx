import type { VNode } from 'preact';
import { useEffect, useErrorBoundary, useRef } from 'preact/hooks';
import { messageOf, plural } from '../src/core/text/display.ts';
import type { Pulse } from '../src/doors/dashboard/pulse.ts';
import { Activity } from './pages/activity.tsx';
import { Approvals } from './pages/approvals.tsx';
import { Goals } from './pages/goals.tsx';
import { Mend } from './pages/mend.tsx';
import { Overview } from './pages/overview.tsx';
import { Rules } from './pages/rules.tsx';
import { Sessions } from './pages/sessions.tsx';
import { StopButton } from './parts/stop.tsx';
import { Failure, Notice } from './parts/text.tsx';
import { pulse } from './state/live.ts';
import { linkTo, route } from './state/route.ts';
import { useStore } from './state/store.ts';

const PAGES = [
  { name: 'overview', title: 'Overview', Page: Overview },
  { name: 'approvals', title: 'Approvals', Page: Approvals },
  { name: 'activity', title: 'Activity', Page: Activity },
  { name: 'rules', title: 'Rules', Page: Rules },
  { name: 'goals', title: 'Goals', Page: Goals },
  { name: 'sessions', title: 'Sessions', Page: Sessions },
] as const;
const FILE = { name: 'file', title: 'Config file', Page: Mend };

export function Shell(): VNode {
  const { page, params } = useStore(route);
  const now = useStore(pulse);
  const live = typeof now === 'object' ? now : undefined;
  const waiting = live?.waiting.length ?? 0;
  const { name, title, Page } = [...PAGES, FILE].find((one) => one.name === page) ?? PAGES[0];
  const heading = useRef<HTMLHeadingElement>(null);
  const place = `${name} ${params.id} ${params.before}`;
  const shownPlace = useRef(place);
  useEffect(() => {
    document.title = `${waiting > 0 ? `(${waiting}) ` : ''}${title} · Carapace`;
    if (shownPlace.current === place) return;
    shownPlace.current = place;
    scrollTo(0, 0);
    if (!document.activeElement?.matches('input, select')) heading.current?.focus({ preventScroll: true });
  }, [title, waiting, place]);
  return (
    <>
      <header class="bar">
        <span class="brand">
          <img src="/icon.svg" alt="" width="24" height="24" /> Carapace
        </span>
        <nav aria-label="Pages">
          {PAGES.map((one) => (
            <a key={one.name} href={linkTo(one.name)} aria-current={one.name === name ? 'page' : undefined}>
              {one.title} {one.name === 'approvals' && waiting > 0 && <span class="count">{waiting}</span>}
            </a>
          ))}
        </nav>
        <StopButton stops isDone={live?.is_stopped ?? false} />
      </header>
      <main class="stack">
        <h1 ref={heading} tabIndex={-1}>
          {title}
        </h1>
        <Failure
          error={
            now === 'lost'
              ? 'The connection is lost, so this page is out of date. Start `carapace dashboard` again, and open its new link.'
              : live?.error
          }
        />
        {live && <Banners pulse={live} page={name} />}
        <Contained key={name} Page={Page} />
      </main>
    </>
  );
}

function Banners({ pulse: { is_stopped, config, waiting }, page }: { pulse: Pulse; page: string }): VNode {
  return (
    <>
      {is_stopped && (
        <Notice tone="bad">
          <div class="inline wraps">
            <strong class="grows">The emergency stop is on. Every agent's next action is blocked.</strong>
            <StopButton stops={false} />
          </div>
        </Notice>
      )}
      {!config.is_usable && !/rules|goals|file/.test(page) && (
        <Notice tone="bad">
          config.json cannot be used. <a href={linkTo('rules')}>See the problem and mend it</a>
        </Notice>
      )}
      {waiting.length > 0 && page === 'overview' && (
        <Notice tone="warn">
          {plural(waiting.length, 'request')} {waiting.length === 1 ? 'is' : 'are'} waiting for you.{' '}
          <a href={linkTo('approvals')}>Answer</a>
        </Notice>
      )}
    </>
  );
}

/** A fault in one page leaves the others, and the emergency stop, in reach. */
function Contained({ Page }: { Page: () => VNode }): VNode {
  const [error] = useErrorBoundary();
  return error ? <Failure error={`This page could not be drawn: ${messageOf(error)}`} /> : <Page />;
}
