import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { describeProblem, isError } from '../config/problem.ts';
import { messageOf } from '../core/text/display.ts';
import { type SandboxReport, sandboxReport } from '../engine/commands/sandbox-control.ts';
import type { ResidentStatus, RunningLaunch, StatusResult } from '../engine/contract.ts';
import { databaseDamage } from '../engine/damage.ts';
import { alert, type Cause, healthFields, healthFrom } from '../engine/health/cause.ts';
import { diskCause, LOG_FAULTS } from '../engine/health/storage.ts';
import { residentStatus } from '../engine/resident.ts';
import type { Runtime } from '../engine/runtime.ts';
import { HOSTS } from '../hosts/index.ts';
import type { Diagnostic } from '../hosts/shared/diagnostics.ts';
import { fault, warning } from '../hosts/shared/diagnostics.ts';
import { launcherPath, shellWord } from '../hosts/shared/paths.ts';
import { residentFolder } from '../resident/protocol.ts';
import { describeDamage } from '../store/damage.ts';
import { type Home, locateHome } from '../store/home.ts';
import { lastCallThrough } from '../store/last-call.ts';
import { runningLaunches } from '../store/launches.ts';
import { isUnavailable } from '../store/sqlite.ts';
import { hasServersToWrap } from './clients.ts';
import { foundClients } from './connections.ts';
import { launcherDiagnostics } from './examine-launcher.ts';
import { examineProfiles, type ProfilesExamination } from './examine-profiles.ts';
import { examineServers, type ServerExamination } from './examine-servers.ts';
import { healthOf, probedCauses } from './health.ts';
import type { LoadedHost } from './hosts.ts';
import { loadHosts } from './hosts.ts';
import { profilesOf } from './profiles.ts';

export interface ClientReport extends ServerExamination {
  readonly host: string;
  readonly title: string;
  readonly connected: boolean;
}

export interface HostReport extends ClientReport, ProfilesExamination {
  /** When the host itself last called. The canary does not count. */
  readonly last_call: string | null;
}

export interface DoctorReport extends Pick<StatusResult, 'health' | 'health_reasons'> {
  /** False if there is any fault. */
  readonly ok: boolean;
  readonly home: string;
  /** The findings about Carapace itself. Each host's report has its own. */
  readonly findings: readonly Diagnostic[];
  readonly hosts: readonly HostReport[];
  /** The clients that were found whose MCP servers `install` wraps. Cursor has hooks too, so it is also among the hosts. */
  readonly clients: readonly ClientReport[];
  /** Null if the home cannot be opened. */
  readonly sandbox: SandboxReport | null;
  /** Null if the home cannot be opened. */
  readonly resident: ResidentStatus | null;
  /** The programs that run under `carapace launch` at this moment. */
  readonly launches: readonly RunningLaunch[];
}

/** Doctor may take longer than `status`, so it verifies more of the chain. */
const CHAIN_ENTRIES = 50_000;

/** Checks the home and every host, as seen from the project at `cwd`. It repairs nothing. */
export async function diagnose(open: () => Runtime, cwd: string): Promise<DoctorReport> {
  const home = locateHome();
  const { findings: stateFindings, causes, lastCalls, sandbox = null, resident = null } = await readState(open, cwd);
  const hooked = loadHosts(HOSTS);
  const hosts: HostReport[] = [];
  for (const host of HOSTS) {
    const profiles = profilesOf(host, home.dir);
    const [examination, connected] = await examineProfiles(profiles, { home: home.dir, cwd });
    const lastCall = lastCalls.get(host.name);
    const last_call = lastCall === undefined ? null : new Date(lastCall).toISOString();
    const proxied = [...new Set([profiles.current, ...connected])].map((profile) => examineServers(profile, home.dir));
    const servers = proxied.flatMap((one) => one.servers);
    const findings = [
      ...examination.findings,
      ...proxied.flatMap((one) => one.findings),
      ...connected.flatMap((profile) => settingsModes(profile, home)),
    ];
    // Written settings prove nothing: only a call shows that the host has read them.
    if (examination.connected && last_call === null && findings.length === 0)
      findings.push(warning('never-called', `${host.title} has not called yet.`, 'Restart it, and let it use a tool.'));
    hosts.push({ host: host.name, title: host.title, ...examination, last_call, servers, findings });
  }
  const found = [...hooked.filter((host) => hasServersToWrap(host, home.dir)), ...foundClients(home.dir)];
  const clients = found.map((client) => reportOn(client, home));
  const reports = [...hosts, ...clients];
  const connectedHost = [...hooked, ...found].find((_, index) => reports[index]?.connected);
  const launcherFindings = connectedHost ? launcherDiagnostics(home, connectedHost) : [];
  const findings = [...stateFindings, ...homeModes(home, hooked), ...launcherFindings];
  const ok = [...findings, ...reports.flatMap((host) => host.findings)].every(({ severity }) => severity !== 'fault');
  const health = healthFields(healthFrom([...causes, ...probedCauses(hosts, causes)]));
  return {
    ok,
    ...health,
    home: home.dir,
    findings,
    hosts,
    clients,
    sandbox,
    resident,
    launches: runningLaunches(home),
  };
}

function reportOn(client: LoadedHost, home: Home): ClientReport {
  const { servers, findings } = examineServers(client, home.dir);
  const connected = servers.some(({ launcher }) => launcher !== undefined);
  const modes = connected ? settingsModes(client, home) : [];
  return { host: client.name, title: client.title, connected, servers, findings: [...findings, ...modes] };
}

async function readState(
  open: () => Runtime,
  cwd: string,
): Promise<{
  findings: Diagnostic[];
  causes: readonly Cause[];
  lastCalls: Map<string, number | undefined>;
  sandbox?: SandboxReport;
  resident?: ResidentStatus;
}> {
  let runtime: Runtime | undefined;
  try {
    runtime = open();
    const { db } = runtime.store;
    const error = runtime.config().problems.find(isError);
    const sandbox = await sandboxReport(runtime, cwd);
    const damage = databaseDamage(runtime);
    const fix = 'Mend it; `carapace config validate` lists every fault.';
    const { causes } = healthOf(runtime, runtime.store.sessions.latestId(), { cwd, chainEntries: CHAIN_ENTRIES });
    return {
      causes,
      sandbox,
      resident: residentStatus(runtime),
      findings: [
        ...causes.flatMap(({ id, problem, fix }) => (LOG_FAULTS.includes(id) ? fault(id, problem, fix) : [])),
        ...(error ? [fault('config-unusable', `${describeProblem(error)}.`, fix)] : []),
        ...(damage
          ? [
              warning(
                'database-damaged',
                describeDamage(damage),
                damage.isToday
                  ? 'Spending asks for the rest of today.'
                  : `Delete ${runtime.home.damageNote} to end this warning.`,
              ),
            ]
          : []),
        ...(sandbox.backend === null && !error
          ? [fault('sandbox', sandbox.reason, 'Mend that, or change the settings under `sandbox`.')]
          : []),
      ],
      lastCalls: new Map(HOSTS.map(({ name }) => [name, lastCallThrough(db, name)])),
    };
  } catch (error) {
    const fix = isUnavailable(error)
      ? 'The data is sound. See that the disk has room, that you can write to the home, and that no program holds a lock on it.'
      : 'Restore that file from a backup, or move it away to start afresh.';
    const cause = diskCause(locateHome()) ?? alert('home-unusable', 'Home unusable', messageOf(error), fix);
    return { findings: [fault('home-unusable', messageOf(error), fix)], causes: [cause], lastCalls: new Map() };
  } finally {
    runtime?.store.db.close();
  }
}

function homeModes(home: Home, hosts: readonly LoadedHost[]): Diagnostic[] {
  const launcher = launcherPath(home.dir);
  const secrets = [home.config, home.lastGoodConfig, home.secret, home.database, home.insights];
  const plugins = hosts.flatMap(({ pluginFolder }) => (pluginFolder ? join(home.dir, pluginFolder) : []));
  // The mode of a shared folder, such as /tmp, is not Carapace's to restrict.
  const isShared = home.dir === homedir() || ((modeOf(home.dir) ?? 0) & 0o1000) !== 0;
  const folders = [
    ...(isShared ? [] : [home.dir]),
    home.backups,
    dirname(launcher),
    residentFolder(home.dir),
    ...plugins,
  ];
  return [
    ...folders.flatMap((path) => modeFault(path, '700', (mode) => (mode & 0o077) !== 0)),
    ...secrets.flatMap((path) => modeFault(path, '600', (mode) => (mode & 0o077) !== 0)),
    ...modeFault(launcher, '700', (mode) => (mode & 0o577) !== 0o500),
    ...plugins.flatMap((plugin) => modeFault(join(plugin, 'index.js'), '600', (mode) => (mode & 0o022) !== 0)),
  ];
}

/** Whoever can write a host's settings can take the hooks out. */
function settingsModes(host: LoadedHost, home: Home): Diagnostic[] {
  return host.files(home.dir).flatMap(({ path }) => modeFault(path, 'o-w', (mode) => (mode & 0o002) !== 0));
}

function modeOf(path: string): number | undefined {
  return existsSync(path) ? statSync(path).mode : undefined;
}

function modeFault(path: string, expected: string, isBad: (mode: number) => boolean): Diagnostic[] {
  const mode = modeOf(path);
  if (mode === undefined || !isBad(mode)) return [];
  return [
    fault(
      'file-mode',
      `${path} has mode ${(mode & 0o777).toString(8)}.`,
      `Run \`chmod ${expected} ${shellWord(path)}\`.`,
    ),
  ];
}
