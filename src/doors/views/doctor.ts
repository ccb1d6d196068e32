import { plural, printable } from '../../core/text/display.ts';
import type { ClientReport, DoctorReport, HostReport } from '../../setup/doctor.ts';
import { findingLines, serverLines } from './install.ts';
import { backendLine } from './sandbox.ts';
import { launchLine, residentLine } from './status.ts';
import { paint, paintVerdict } from './style.ts';

export function doctorLines({
  ok,
  health,
  health_reasons,
  home,
  findings,
  hosts,
  clients,
  sandbox,
  resident,
  launches,
}: DoctorReport): string[] {
  const row = (label: string, value: string): string => `${paint('bold', printable(label).padEnd(15))} ${value}`;
  const section = (host: ClientReport, state: string, details: readonly string[] = []): string[] => [
    row(host.title, state),
    ...details,
    ...serverLines(host.servers),
    ...host.findings.flatMap(findingLines),
  ];
  const otherClients = clients.filter((client) => !hosts.some(({ host }) => host === client.host));
  const all = [...hosts, ...clients];
  const faults = [...findings, ...[...hosts, ...otherClients].flatMap((host) => host.findings)].filter(
    ({ severity }) => severity === 'fault',
  );
  const allClear = all.some(({ connected }) => connected) ? 'No faults.' : 'No faults, but no host is connected.';
  return [
    row('Carapace', printable(home)),
    ...findings.flatMap(findingLines),
    ...hosts.flatMap((host) => section(host, stateOf(host), profileLines(host))),
    ...otherClients.flatMap((client) =>
      section(client, client.connected ? 'connected through the proxy' : 'not connected'),
    ),
    ...(sandbox ? [row('Sandbox', backendLine(sandbox))] : []),
    ...launches.map((launch) => row('Contained', launchLine(launch))),
    ...(resident ? [row('Resident', residentLine(resident))] : []),
    row('Health', paintVerdict(health)),
    ...health_reasons.map((reason) => `  ${printable(reason)}`),
    '',
    ok ? paintVerdict(health, allClear) : paint('red', `${plural(faults.length, 'fault')}.`),
  ];
}

function stateOf({ installed, connected, canary, last_call, servers }: HostReport): string {
  if (!connected && servers.some(({ launcher }) => launcher)) return 'connected through the proxy';
  if (!connected) return installed ? 'not connected' : 'not found';
  const test = canary === 'denied' ? 'the hook denied a test call' : 'the hook does not work';
  return `connected; ${test}; last real call: ${last_call ?? 'never'}`;
}

function profileLines({ profiles }: HostReport): string[] {
  const paths = profiles.filter(({ connected }) => connected).map(({ path }) => path);
  return paths.length > 0 ? [`  Connected in ${printable(paths.join(', '))}.`] : [];
}
