import { printable } from '../../core/text/display.ts';
import type { SandboxReport } from '../../engine/commands/sandbox-control.ts';
import { paint } from './style.ts';

const MAX_PATHS_SHOWN = 12;

/** The backend and the reason for it. */
export function backendLine({ backend, reason }: SandboxReport): string {
  const name =
    backend === null
      ? paint('red', 'none')
      : backend === 'host'
        ? paint('yellow', 'host, which is no sandbox')
        : backend;
  return `${name}. ${printable(reason)}`;
}

export function sandboxLines(report: SandboxReport): string[] {
  const { backend, workspace, workspace_problem, image, container, network, unenforced, hidden, read_only } = report;
  const row = (label: string, value: string | null): string[] =>
    value ? [`${label.padEnd(14)}${printable(value)}`] : [];
  const paths = (all: readonly string[]): string => {
    const shown = all
      .slice(0, MAX_PATHS_SHOWN)
      .map((path) => (path.startsWith(`${workspace}/`) ? path.slice(workspace.length + 1) : path));
    return [...shown, ...(all.length > shown.length ? [`and ${all.length - shown.length} more`] : [])].join(', ');
  };
  return [
    `${'Backend'.padEnd(14)}${backendLine(report)}`,
    ...row('Workspace', workspace_problem ?? workspace),
    ...row('Image', image),
    ...row('Container', image && (container ? `${container.name}, ${container.state}` : 'none yet')),
    ...row('Network', backend === null || backend === 'host' ? null : network),
    ...row('Hidden', hidden.length > 0 ? `the rest of your home folder, ${paths(hidden)}` : null),
    ...row('Read-only', paths(read_only)),
    ...row('Not enforced', unenforced.join(', ')),
  ];
}
