import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { printable, printableLines } from '../../../src/core/text/display.ts';
import { Select } from '../../parts/controls.tsx';
import { Findings } from '../../parts/findings.tsx';
import { Badge, Block, dollars, Failure, Inert, Notice, Sentence } from '../../parts/text.tsx';
import { type Input, type Output, post } from '../../state/api.ts';
import { useTask } from '../../state/live.ts';

type Queue = Output<'approvals'>;
type Answer = Omit<Input<'answer'>, 'id'>;

interface Props extends Pick<Queue, 'durations'> {
  request: Queue['requests'][number];
  /** In the queue. */
  place: number;
}

/** A click that lands this soon after a button has appeared or moved was meant for something else. */
const IN_FLIGHT_MS = 500;

export function RequestCard(props: Props): VNode {
  const {
    id,
    door,
    tool,
    level,
    folder,
    target,
    description,
    amount,
    findings,
    diff,
    expires,
    held_until,
    is_advisory,
  } = props.request;
  return (
    <article class={`card request ${level}`} aria-label={`Request ${id}`}>
      <header>
        <h2>
          <Inert text={door} /> wants to use <Inert text={tool} /> <Badge word={level} />
        </h2>
        <span class="muted">
          Request {id} · <TimeLeft expires={Date.parse(expires)} heldUntil={held_until ?? 0} />
        </span>
      </header>
      <p class="muted">
        In <Inert text={folder} />
        {is_advisory && '. This agent is only advised, so it may act whatever you answer.'}
      </p>
      {amount ? <p class="figure">{dollars(amount)}</p> : null}
      <Block text={target} />
      {description && description !== tool && (
        <p class="muted breaks">
          <Inert text={description} />
        </p>
      )}
      {diff && <Diff diff={diff} />}
      <Findings findings={findings} />
      {props.request.is_cut && (
        <Notice tone="bad">
          This is too long to show in full. Allowing it also allows the part that you cannot see.
        </Notice>
      )}
      <Answers {...props} />
    </article>
  );
}

function Diff({ diff }: { diff: string }): VNode {
  return (
    <pre class="block diff">
      {printableLines(diff).map((line, index) => (
        <span key={`${index}${line}`} class={line.startsWith('+') ? 'good' : line.startsWith('-') ? 'bad' : ''}>
          {line || ' '}
        </span>
      ))}
    </pre>
  );
}

function TimeLeft({ expires, heldUntil }: { expires: number; heldUntil: number }): VNode {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const isHeld = heldUntil > now;
  const seconds = Math.max(0, Math.round((Math.min(expires, isHeld ? heldUntil : expires) - now) / 1000));
  const left = seconds > 120 ? `${Math.floor(seconds / 60)} min` : `${seconds} s`;
  return <span class="nowrap">{isHeld ? `the agent waits ${left} more` : `${left} left`}</span>;
}

function Answers({ request: { id, level, scope_labels }, place, durations }: Props): VNode {
  const [step, setStep] = useState<'first' | 'always' | Answer>('first');
  const [always, setAlways] = useState({ scope: '0', duration: '0' });
  const [settledAs, setSettledAs] = useState('');
  const first = useRef<HTMLDivElement>(null);
  const task = useTask();
  const layout = `${place} ${typeof step === 'object' ? 'sure' : step}`;
  const isArmed = settledAs === layout;
  useLayoutEffect(() => {
    setSettledAs('');
    const timer = setTimeout(() => setSettledAs(layout), IN_FLIGHT_MS);
    return () => clearTimeout(timer);
  }, [layout]);

  const goTo = (next: typeof step): void => {
    setStep(next);
    requestAnimationFrame(() => first.current?.querySelector<HTMLElement>('select, button')?.focus());
  };
  const send = (answer: Answer): void => {
    if (!isArmed) return;
    if (level === 'danger' && answer.kind !== 'reject' && !answer.confirmed) goTo(answer);
    else
      void task.run(() =>
        post('answer', { id, ...answer }).then(() => document.querySelector('h1')?.focus({ preventScroll: true })),
      );
  };
  const button = (label: string, answer: Answer, look = ''): VNode => (
    <button type="button" class={look} aria-disabled={!isArmed} onClick={() => send(answer)}>
      {label}
    </button>
  );

  return (
    <div ref={first} class="stack">
      {step === 'first' ? (
        <div class="inline wraps">
          {button('Allow', { kind: 'allow' }, 'primary')}
          {button('Reject', { kind: 'reject' })}
          {scope_labels.length > 0 && (
            <button type="button" onClick={() => goTo('always')}>
              Always allow…
            </button>
          )}
          <small class="muted">{scope_labels.length === 0 && 'This one can only be allowed once.'}</small>
        </div>
      ) : step === 'always' ? (
        <div class="inline wraps ends">
          <Select
            label="Always allow"
            value={always.scope}
            options={scope_labels.map((label, index) => [`${index}`, printable(label).replaceAll('`', '')] as const)}
            onChange={(scope) => setAlways({ ...always, scope })}
          />
          <Select
            label="For how long"
            value={always.duration}
            options={durations.map(({ label }, index) => [`${index}`, label] as const)}
            onChange={(duration) => setAlways({ ...always, duration })}
          />
          {button(
            'Always allow',
            { kind: 'always', scope: always.scope, duration: durations[Number(always.duration)]?.duration },
            'primary',
          )}
          <button type="button" onClick={() => goTo('first')}>
            Back
          </button>
        </div>
      ) : (
        <div class="inline wraps">
          <strong role="alert">
            {step.kind === 'always' && (
              <Sentence
                text={`This allows ${scope_labels[Number(always.scope)]}, ${durations[Number(always.duration)]?.label}. `}
              />
            )}
            This may not be reversible. Are you sure?
          </strong>
          {button('No, reject it', { kind: 'reject' })}
          {button('Yes, allow it', { ...step, confirmed: true }, 'danger')}
          <button type="button" onClick={() => goTo('first')}>
            Back
          </button>
        </div>
      )}
      <Failure error={task.error} />
    </div>
  );
}
