import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../core/text/refusal.ts';
import type { Backend, Confinement, Entrance } from './backend.ts';
import { containerName, creation, type EngineFacts, INSIDE, imageFor, sealsIn } from './container-arguments.ts';
import { type Finished, finished, startProgram, trustedPath } from './programs.ts';

type Where = Pick<Confinement, 'workspace' | 'mounts'>;

export interface Container {
  readonly id: string;
  readonly name: string;
  /** As the engine says it: `running`, `exited` and so on. */
  readonly state: string;
  readonly settings: string | undefined;
}

const SETTINGS_LABEL = 'carapace.settings';
const ANSWER_SECONDS = 60;
const PROBE_SECONDS = 15;
/** Each is a step of making the container, or a wait for another process that is making it. */
const MAX_STEPS = 40;

/** Docker or Podman, through its own command line, which honours contexts and Docker Desktop. */
export class ContainerEngine implements Backend {
  readonly name: EngineFacts['name'];
  #facts: EngineFacts | undefined;

  constructor(name: EngineFacts['name']) {
    this.name = name;
  }

  async probe(confinement: Confinement): Promise<string[]> {
    const { isOk, stdout, complaint } = await this.#ask(confinement, ['info', '--format', '{{json .}}'], PROBE_SECONDS);
    const info = isOk ? JSON.parse(stdout) : undefined;
    // Docker's client answers by itself when no engine does.
    if (!info || info.ServerErrors) throw new Refusal(info?.ServerErrors?.[0] ?? complaint);
    if (this.name === 'docker' && info.host) throw new Refusal('it is Podman under that name');
    this.#facts = this.name === 'docker' ? dockerFacts(info) : podmanFacts(info);
    const hasAllowlist = confinement.network === 'none' && confinement.allowedDomains.length > 0;
    return [...this.#facts.unenforced, ...(hasAllowlist ? ['allowedDomains'] : [])];
  }

  async enter(confinement: Confinement, progress: (line: string) => void): Promise<Entrance> {
    const id = await this.#runningContainer(confinement, progress);
    return {
      start: (script) => this.#start(confinement, ['exec', '--interactive', id, 'sh', '-c', script]),
      workspace: INSIDE,
      hasOwnProcesses: true,
      isShared: true,
    };
  }

  /** The workspace's container. Undefined if it has none, or the engine does not answer. */
  async find(where: Where): Promise<Container | undefined> {
    const name = containerName(where.workspace);
    const { isOk, stdout } = await this.#ask(where, ['container', 'inspect', name], PROBE_SECONDS);
    const [found] = isOk ? JSON.parse(stdout) : [];
    return (
      found && {
        id: found.Id,
        name,
        state: found.State.Status,
        settings: found.Config.Labels?.[SETTINGS_LABEL],
      }
    );
  }

  async end(where: Where, how: 'stop' | 'rm', { id, name }: Container): Promise<void> {
    const { isOk, complaint } = await this.#ask(where, how === 'stop' ? ['stop', id] : ['rm', '--force', id]);
    if (!isOk) throw new Refusal(`${this.name} could not ${how === 'stop' ? 'stop' : 'remove'} ${name}: ${complaint}.`);
  }

  /** The engine lets only one container have the name, so processes that race here all end up with the same one. */
  async #runningContainer(confinement: Confinement, progress: (line: string) => void): Promise<string> {
    const { args, settings } = creation(confinement, this.#facts as EngineFacts);
    let failure = 'it keeps stopping. Its image needs `sh` and `sleep`';
    for (let step = 0; step < MAX_STEPS; step++) {
      const found = await this.find(confinement);
      if (found?.settings === settings && found.state === 'running') return found.id;
      if (!found) {
        await this.#fetchImage(confinement, progress);
        makeSeals(confinement.stateDir);
      }
      const labels = [
        '--label',
        `${SETTINGS_LABEL}=${settings}`,
        '--label',
        `carapace.workspace=${confinement.workspace}`,
      ];
      const resume = found?.state === 'paused' ? 'unpause' : 'start';
      const next = !found
        ? ['create', ...labels, ...args]
        : found.settings === settings
          ? [resume, found.id]
          : ['rm', '--force', found.id];
      const { isOk, complaint } = await this.#ask(confinement, next);
      if (isOk) continue;
      failure = complaint;
      if (!/already|in progress|no such container|marked for removal|state improper/i.test(complaint)) break;
      await sleep(100);
    }
    throw new Refusal(`${this.name} could not start the sandbox: ${failure}.`);
  }

  async #fetchImage(confinement: Confinement, progress: (line: string) => void): Promise<void> {
    const image = imageFor(this.name, confinement);
    if ((await this.#ask(confinement, ['image', 'inspect', '--', image])).isOk) return;
    progress(`Pulling ${image}…`);
    const { isOk, complaint } = await finished(this.#start(confinement, ['pull', '--', image]), { onLine: progress });
    if (!isOk)
      throw new Refusal(
        `${this.name} has no image ${image}, and could not pull it: ${complaint}. Set sandbox.image to one that it has.`,
      );
  }

  #start(where: Where, args: readonly string[]): ReturnType<typeof startProgram> {
    return startProgram(this.name, args, { ...process.env, PATH: trustedPath(where) });
  }

  #ask(where: Where, args: readonly string[], seconds = ANSWER_SECONDS): Promise<Finished> {
    return finished(this.#start(where, args), { seconds });
  }
}

function unsupported(support: Record<string, unknown>): string[] {
  return Object.keys(support).filter((name) => !support[name]);
}

function dockerFacts(info: {
  NCPU: number;
  SecurityOptions?: string[];
  CpuCfsQuota: boolean;
  MemoryLimit: boolean;
  PidsLimit: boolean;
}): EngineFacts {
  return {
    name: 'docker',
    isRootless: info.SecurityOptions?.includes('name=rootless') ?? false,
    cpus: info.NCPU,
    unenforced: unsupported({ cpus: info.CpuCfsQuota, memoryMB: info.MemoryLimit, processes: info.PidsLimit }),
  };
}

function podmanFacts({
  host,
}: {
  host: { cpus: number; cgroupControllers?: string[]; security: { rootless: boolean } };
}): EngineFacts {
  const has = (controller: string): boolean => host.cgroupControllers?.includes(controller) ?? false;
  return {
    name: 'podman',
    isRootless: host.security.rootless,
    cpus: host.cpus,
    unenforced: unsupported({ cpus: has('cpu'), memoryMB: has('memory'), processes: has('pids') }),
  };
}

function makeSeals(stateDir: string): void {
  const { file, folder } = sealsIn(stateDir);
  mkdirSync(stateDir, { recursive: true, mode: 0o700 });
  mkdirSync(folder, { recursive: true, mode: 0 });
  if (!existsSync(file)) writeFileSync(file, '', { mode: 0 });
}
