import type { ComponentChildren, VNode } from 'preact';
import type { Fetched } from '../state/live.ts';
import { ErrorNotice, Sentence } from './text.tsx';

interface CardProps {
  title: string;
  about?: string | undefined;
  /** Content shown beside the title. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, about, aside, children }: CardProps): VNode {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {about && (
        <p class="muted">
          <Sentence text={about} />
        </p>
      )}
      {children}
    </section>
  );
}

/** Shows the data once it has arrived, and until then the error or a loading message. */
export function Loaded<Data>({
  from: { data, error },
  children,
}: {
  from: Fetched<Data>;
  children: (data: Data) => ComponentChildren;
}): VNode {
  return (
    <>
      <ErrorNotice error={error} />
      {data !== undefined ? children(data) : !error && <p class="muted">Loading…</p>}
    </>
  );
}

export function Meter({ label, share, tone = 'good' }: { label: string; share: number; tone?: string }): VNode {
  return (
    <div class={`meter ${tone}`} role="img" aria-label={label}>
      <span style={{ width: `${Math.min(1, share) * 100}%` }} />
    </div>
  );
}
