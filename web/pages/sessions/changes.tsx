import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { plural } from '../../../src/core/text/display.ts';
import { Card, Loaded } from '../../parts/card.tsx';
import { TextField } from '../../parts/controls.tsx';
import { Banner, UntrustedText } from '../../parts/text.tsx';
import { type Output, post } from '../../state/api.ts';
import { useDebounced } from '../../state/live.ts';
import { useLoaded } from '../../state/loaded.ts';
import { ChangedFile } from './changed-file.tsx';
import { nameOf } from './path.tsx';
import { PlanPart, type UndoChoice, UndoDialog } from './undo-dialog.tsx';

type Listing = Output<'changes'>;
type Choose = (choice: UndoChoice) => void;

const FIRST_ROWS = 25;
const MORE_ROWS = 100;
const MAX_ROWS = 1000;
const SEARCH_DELAY_MS = 200;

/** Listing the changes scans the workspace, so it is done on opening, on Refresh and after an undo, and never live. */
export function Changes({ session, actionCount }: { session: string; actionCount: number }): VNode {
  const [scan, setScan] = useState({ serial: 0, actionCount });
  const [typed, setTyped] = useState('');
  const [most, setMost] = useState(FIRST_ROWS);
  const [choice, setChoice] = useState<UndoChoice>();
  const [result, setResult] = useState<Output<'undo'>>();
  const search = useDebounced(typed, SEARCH_DELAY_MS);
  const lastScan = useRef<object>();
  const fetched = useLoaded(JSON.stringify([scan.serial, search, most]), () => {
    const reuse = lastScan.current === scan;
    lastScan.current = scan;
    return post('changes', { session, search, most, reuse });
  });
  const refresh = (): void => setScan({ serial: scan.serial + 1, actionCount });
  const workspace = fetched.data?.workspace ?? null;
  const counts = Object.entries(fetched.data?.counts ?? {}).filter(([, count]) => count > 0);
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  const buttons = (
    <div class="inline">
      <button type="button" class="quiet" aria-disabled={fetched.isLoading} onClick={refresh}>
        Refresh
      </button>
      {total > 0 && (
        <button type="button" onClick={() => setChoice({ title: 'Undo the whole session?' })}>
          Undo the session
        </button>
      )}
    </div>
  );
  return (
    <Card title="Changes" about={counts.map(([change, count]) => `${count} ${change}`).join(', ')} aside={buttons}>
      {actionCount > scan.actionCount && <p class="warn">The session has gone on since this list was made.</p>}
      {result && <Outcome key={result.action} result={result} workspace={workspace} onChoose={setChoice} />}
      <Loaded from={fetched}>
        {(listing) => (
          <>
            {(total > FIRST_ROWS || typed !== '') && (
              <TextField label="Find a file" value={typed} onChange={setTyped} />
            )}
            {listing.files.total === 0 && <p class="muted">{whyEmpty(listing, total)}</p>}
            <ul class="rows changes">
              {listing.files.rows.map((file) => (
                <ChangedFile
                  key={`${file.change} ${file.path}`}
                  {...{ session, file, listing }}
                  onUndo={() => setChoice({ title: `Undo ${nameOf(file, workspace)}?`, paths: [file.path] })}
                />
              ))}
            </ul>
            {listing.files.omitted > 0 && (
              <div class="inline wraps">
                <span class="muted">And {plural(listing.files.omitted, 'more path')}.</span>
                {most < MAX_ROWS && (
                  <button type="button" onClick={() => setMost(Math.min(MAX_ROWS, most + MORE_ROWS))}>
                    Show more
                  </button>
                )}
              </div>
            )}
            {listing.actions.length > 0 && <Actions actions={listing.actions} onChoose={setChoice} />}
          </>
        )}
      </Loaded>
      {choice && (
        <UndoDialog
          {...{ session, workspace, choice }}
          onClose={() => setChoice(undefined)}
          onDone={(done) => {
            setResult(done);
            refresh();
          }}
        />
      )}
    </Card>
  );
}

function whyEmpty({ actions }: Listing, total: number): string {
  if (total > 0) return 'No file matches.';
  return actions.length > 0 ? 'Every file is as it was before.' : 'No change to a file is on record for this session.';
}

function takingBack(action: number): UndoChoice {
  return { title: 'Take the undo back?', action };
}

interface OutcomeProps {
  readonly result: Output<'undo'>;
  readonly workspace: string | null;
  readonly onChoose: Choose;
}

function Outcome({ result: { restored, removed, left, action }, workspace, onChoose }: OutcomeProps): VNode {
  // The button that began the undo may be far down the list, and is often gone with its row.
  const summary = useRef<HTMLDivElement>(null);
  useEffect(() => summary.current?.focus(), []);
  return (
    <Banner tone={left.total > 0 ? 'warn' : 'good'}>
      <div ref={summary} class="inline wraps outcome" tabIndex={-1}>
        <span class="grows">Put back {plural(restored.total + removed.total, 'path')}.</span>
        {action !== null && (
          <button type="button" onClick={() => onChoose(takingBack(action))}>
            Take this undo back
          </button>
        )}
      </div>
      <PlanPart title="Left as it is" part={left} workspace={workspace} />
    </Banner>
  );
}

function Actions({ actions, onChoose }: { actions: Listing['actions']; onChoose: Choose }): VNode {
  const [most, setMost] = useState(FIRST_ROWS);
  return (
    <details>
      <summary>{plural(actions.length, 'action')} changed files</summary>
      <ul class="rows changes">
        {actions
          .slice(-most)
          .reverse()
          .map(({ id, summary, is_undo }) => (
            <li key={id}>
              <span class="muted">{id}</span>
              <span class="grows mono">
                <UntrustedText text={summary} />
              </span>
              <button
                type="button"
                class="quiet"
                aria-label={`${is_undo ? 'Take back' : 'Undo'} action ${id}`}
                onClick={() => onChoose(is_undo ? takingBack(id) : { title: `Undo action ${id}?`, action: id })}
              >
                {is_undo ? 'Take back' : 'Undo'}
              </button>
            </li>
          ))}
      </ul>
      {actions.length > most && (
        <button type="button" onClick={() => setMost(most + MORE_ROWS)}>
          Show earlier actions
        </button>
      )}
    </details>
  );
}
