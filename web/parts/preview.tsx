import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf, plural } from '../../src/core/text/display.ts';
import type { Preview } from '../../src/engine/history/previews.ts';
import type { Changes } from '../../src/engine/settings/config-form.ts';
import { ApiError, post } from '../state/api.ts';
import type { Fetched } from '../state/live.ts';
import { Loaded } from './card.tsx';
import { Badge, Inert, Notice, Sentence, Time } from './text.tsx';

const MOST_SHOWN = 8;

export function usePreview(changes: Changes, onFaults?: (faults: ApiError['faults']) => void): Fetched<Preview> {
  const [state, setState] = useState<Fetched<Preview>>({});
  useEffect(() => {
    let isCurrent = true;
    setState({});
    if (Object.keys(changes).length > 0)
      post('preview', { changes }).then(
        (data) => isCurrent && setState({ data }),
        (error) => {
          if (isCurrent) setState({ error: messageOf(error) });
          if (isCurrent && error instanceof ApiError) onFaults?.(error.faults);
        },
      );
    return () => {
      isCurrent = false;
    };
  }, [changes, onFaults]);
  return state;
}

export function flipsInWords({ flips, considered }: Preview): string {
  if (considered === 0) return 'There are no decisions yet to try this on.';
  return `This would flip ${flips.length || 'none'} of the last ${plural(considered, 'decision')}.`;
}

export function Flips({ preview }: { preview: Fetched<Preview> }): VNode {
  return (
    <Loaded from={preview}>
      {(data) => (
        <>
          {data.warnings.map(({ key, message }) => (
            <Notice key={key + message} tone="warn">
              <Sentence text={`\`${key}\`: ${message}.`} />
            </Notice>
          ))}
          <p>{flipsInWords(data)}</p>
          {data.flips.length > 0 && (
            <ul class="rows flips">
              {data.flips.slice(0, MOST_SHOWN).map(({ id, from, to, target, timestamp }) => (
                <li key={id}>
                  <span class="nowrap">
                    <Badge word={from} /> → <Badge word={to} />
                  </span>
                  <span class="muted">
                    <Time at={timestamp} />
                  </span>
                  <span class="mono clipped">
                    <Inert text={target} />
                  </span>
                </li>
              ))}
            </ul>
          )}
          {data.flips.length > MOST_SHOWN && <p class="muted">And {data.flips.length - MOST_SHOWN} more.</p>}
        </>
      )}
    </Loaded>
  );
}
