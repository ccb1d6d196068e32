import type { SeenAgent } from '../engine/history/log-reader.ts';
import type { Diagnostic } from '../hosts/shared/diagnostics.ts';
import type { DoctorReport } from './doctor.ts';

export interface Coverage {
  readonly name: string;
  readonly title: string;
  /** An `advised` agent asks Carapace only when it chooses to. A `faulty` one has a fault that `doctor` found. */
  readonly guard: 'enforced' | 'advised' | 'faulty' | 'unguarded';
  readonly last_seen: string | null;
  readonly findings: readonly Diagnostic[];
}

/** How each agent on this machine is guarded: by `doctor` for the hosts that it knows, and by the log for the rest. */
export function coverageOf(doctor: DoctorReport | undefined, seen: readonly SeenAgent[]): Coverage[] {
  const examined = [
    ...(doctor?.hosts.filter(({ installed, connected }) => installed || connected) ?? []),
    ...(doctor?.clients ?? []),
  ];
  const isLauncherBroken = doctor?.findings.some(
    ({ id, severity }) => severity === 'fault' && /launcher|moved/.test(id),
  );
  const known = examined.map(({ host: name, title, connected, findings }): Coverage => {
    const logged = seen.find((agent) => agent.name === name);
    const isFaulty = findings.some(({ severity }) => severity === 'fault') || (connected && isLauncherBroken);
    const guard = isFaulty
      ? 'faulty'
      : connected
        ? 'enforced'
        : logged && !logged.is_enforced
          ? 'advised'
          : 'unguarded';
    return { name, title, guard, last_seen: logged?.last_seen ?? null, findings };
  });
  const others = seen
    .filter(({ name }) => !known.some((host) => host.name === name))
    .map(({ name, last_seen, is_enforced }): Coverage => {
      const title = doctor?.hosts.find(({ host }) => host === name)?.title ?? name;
      return { name, title, guard: is_enforced ? 'enforced' : 'advised', last_seen, findings: [] };
    });
  return [...known, ...others];
}
