import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { plural, printable } from '../../../src/core/text/display.ts';
import { Loaded } from '../../parts/card.tsx';
import { Diff } from '../../parts/diff.tsx';
import { Badge, UntrustedText } from '../../parts/text.tsx';
import { type Output, post } from '../../state/api.ts';
import { useLoaded } from '../../state/loaded.ts';
import { nameOf, Path } from './path.tsx';

interface Props {
  readonly session: string;
  readonly file: Output<'changes'>['files']['rows'][number];
  readonly listing: Output<'changes'>;
  onUndo(): void;
}

const TONES = { created: 'good', changed: 'warn', deleted: 'bad' } as const;
const MAX_DIFF_LINES = 500;

export function ChangedFile({ session, file, listing: { workspace, actions }, onUndo }: Props): VNode {
  const [isOpen, setOpen] = useState(false);
  const name = printable(nameOf(file, workspace));
  const latest = actions.find(({ id }) => id === file.actions.at(-1));
  return (
    <li>
      <Badge label={file.change} tone={TONES[file.change]} />
      <div class="grows">
        <Path row={file} workspace={workspace} />
        {latest && (
          <small class="muted clipped" title={printable(latest.summary)}>
            Action {latest.id}
            {file.actions.length > 1 && ` and ${file.actions.length - 1} earlier`}:{' '}
            <UntrustedText text={latest.summary} />
          </small>
        )}
        {file.obstacle && (
          <small class="warn">
            Undo would leave it: <UntrustedText text={file.obstacle} />
          </small>
        )}
      </div>
      <div class="inline">
        {file.kind !== 'folder' && !file.is_repository && (
          <button
            type="button"
            class="quiet"
            aria-label={`Diff of ${name}`}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            Diff
          </button>
        )}
        <button type="button" class="quiet" aria-label={`Undo ${name}`} onClick={onUndo}>
          Undo
        </button>
      </div>
      {isOpen && <FileDiff session={session} path={file.path} version={file.actions.join()} />}
    </li>
  );
}

function FileDiff({ session, path, version }: { session: string; path: string; version: string }): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const fetched = useLoaded(version, () => post('diff', { session, path }));
  return (
    <div class="whole">
      <Loaded from={fetched}>
        {({ diff }) => {
          const lines = (diff || 'There is no text to show.').split('\n');
          const shown = showsAll ? lines : lines.slice(0, MAX_DIFF_LINES);
          return (
            <>
              <Diff diff={shown.join('\n')} />
              {shown.length < lines.length && (
                <button type="button" class="quiet" onClick={() => setShowsAll(true)}>
                  Show {plural(lines.length - shown.length, 'more line')}
                </button>
              )}
            </>
          );
        }}
      </Loaded>
    </div>
  );
}
