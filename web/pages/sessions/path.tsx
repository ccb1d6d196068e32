import type { VNode } from 'preact';
import { plural } from '../../../src/core/text/display.ts';
import { UntrustedText } from '../../parts/text.tsx';

interface PathRow {
  readonly path: string;
  readonly kind?: string;
  readonly count: number;
  readonly is_repository: boolean;
}

/** A path inside the workspace is given from there, and a folder ends in a slash. */
export function nameOf({ path, kind, is_repository }: PathRow, workspace: string | null): string {
  const name = workspace !== null && path.startsWith(`${workspace}/`) ? path.slice(workspace.length + 1) : path;
  return kind === 'folder' || is_repository ? `${name}/` : name;
}

export function Path({ row, workspace }: { row: PathRow; workspace: string | null }): VNode {
  return (
    <>
      <span class="mono">
        <UntrustedText text={nameOf(row, workspace)} />
      </span>
      {row.count > 1 && <span class="muted"> ({plural(row.count, 'path')})</span>}
    </>
  );
}
