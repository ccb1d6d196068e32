import type { DoctorReport, HostReport } from '../guard/doctor.ts';
import { plural, printable } from '../text/display.ts';
import { findingLines } from './install.ts';
import { paint } from './style.ts';

export function doctorLines({ ok, home, findings, hosts }: DoctorReport): string[] {
  const row = (label: string, value: string): string => `${paint('bold', label.padEnd(13))}${value}`;
  const faults = [...findings, ...hosts.flatMap((host) => host.findings)].filter(
    ({ severity }) => severity === 'fault',
  );
  const allClear = hosts.some(({ connected }) => connected) ? 'No faults.' : 'No faults, but no host is connected.';
  return [
    row('Carapace', printable(home)),
    ...findings.flatMap(findingLines),
    ...hosts.flatMap((host) => [row(host.title, stateOf(host)), ...host.findings.flatMap(findingLines)]),
    '',
    ok ? paint('green', allClear) : paint('red', `${plural(faults.length, 'fault')}.`),
  ];
}

function stateOf({ installed, connected, canary, last_call }: HostReport): string {
  if (!connected) return installed ? 'not connected' : 'not found';
  const test = canary === 'denied' ? 'the hook denied a test call' : 'the hook does not work';
  return `connected; ${test}; last real call: ${last_call ?? 'never'}`;
}
