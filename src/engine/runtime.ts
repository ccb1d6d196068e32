import { existsSync } from 'node:fs';
import { Layers } from '../config/layers/layers.ts';
import { LayerRecords } from '../config/layers/records.ts';
import { type ConfigInForce, watchConfig } from '../config/live.ts';
import { defaultConfigText, jsonSchema } from '../config/spec.ts';
import { upgradeNotes } from '../config/upgrade-notes.ts';
import { plural } from '../core/text/display.ts';
import { memoise } from '../core/text/memo.ts';
import { Refusal } from '../core/text/refusal.ts';
import { describeDamage } from '../store/damage.ts';
import {
  createHomeDir,
  createOnce,
  type Home,
  homedir,
  locateHome,
  readIfPresent,
  replaceFile,
} from '../store/home.ts';
import { isStandIn } from '../store/launches.ts';
import type { LegacyImport } from '../store/migrate.ts';
import { closeIfWalIsLarge, openScratchStore, openStore } from '../store/open.ts';
import type { Store } from '../store/store.ts';
import { readUntrustedFile } from '../store/untrusted-file.ts';
import { recordAdmin } from './admin-log.ts';
import { BUILD } from './build.ts';
import { concealSecrets } from './config-secrets.ts';
import { exportNewEntries } from './export/start.ts';

/** An open Carapace home, with its store, config and clock. Every door works through one. */
export interface Runtime {
  readonly home: Home;
  readonly store: Store;
  /** The config in force at this moment, with the organisation's layer. In a session's runtime it has the repository's too. */
  config(): ConfigInForce;
  /** The config in force in a workspace, with every layer. */
  configIn(workspace: string): ConfigInForce;
  readonly layers: Layers;
  /** Set in the runtime of one workspace: the runtime that all workspaces share. */
  readonly shared?: Runtime | undefined;
  /** Set if calls are only tried or replayed, and no agent makes them. */
  readonly isScratch?: boolean;
  /** Runs a synchronous step, during which `config` and `configIn` keep returning the same config. */
  withConfigSnapshot<Result>(step: () => Result): Result;
  now(): number;
  /** The door that the user's own changes are logged under. Default: `cli`. */
  readonly adminDoor?: string;
}

export interface RuntimeOptions {
  readonly home?: string | undefined;
  readonly clock?: (() => number) | undefined;
  /** Called with a message if this process migrates a carapace-mcp home, or finds the database damaged. */
  readonly tell?: (message: string) => void;
  /**
   * Set by doors that guard calls. With a full disk or a read-only home, reads then still pass and blocks still hold.
   */
  readonly allowFallback?: boolean;
  /** Where the system's own organisation file is. No door sets this. */
  readonly organisationFile?: string;
}

/** Where the home is, without opening it. */
export function homeFolder(): string {
  return locateHome().dir;
}

/** Opens the home. The first run creates it, and several first runs may race. */
export function openRuntime({
  home: dir,
  clock = Date.now,
  tell,
  allowFallback = false,
  organisationFile,
}: RuntimeOptions = {}): Runtime {
  const home = locateHome(dir);
  refuseStandIn(home);
  createHomeDir(home);
  // Putting the defaults in place of a config that has gone missing would loosen the rules.
  if (!existsSync(home.lastGoodConfig)) createOnce(home.config, defaultConfigText);
  createOnce(home.schema, schemaText);
  const store = openStore(home, {
    now: clock,
    allowFallback,
    onImport(imported) {
      const notes = describeUpgrade(home, imported);
      replaceFile(home.upgradeNotes, notes);
      tell?.(notes);
    },
    onDamage(damage, fresh) {
      tell?.(describeDamage(damage));
      fresh.db.write(() =>
        recordAdmin({ store: fresh, now: clock }, 'database_set_aside', damage.folder, describeDamage(damage)),
      );
    },
  });
  const own = watchConfigOf(home, replaceFile);
  const layers = layersOf(home, replaceFile, organisationFile);
  // The user's own secrets stay secret where the organisation's settings take their place.
  const concealed = memoise((inForce: ConfigInForce) => concealSecrets(inForce, store));
  const read = (workspace?: string): ConfigInForce => concealed(layers.over(concealed(own()), workspace));
  const config = (): ConfigInForce => read();
  exportNewEntries(home, store, config);
  // Reading the config now saves a last good copy before anything can damage the file.
  config();
  let snapshot: Map<string | undefined, ConfigInForce> | undefined;
  const configIn = (workspace?: string): ConfigInForce => {
    const inForce = snapshot?.get(workspace) ?? read(workspace);
    snapshot?.set(workspace, inForce);
    return inForce;
  };
  const withConfigSnapshot = <Result>(step: () => Result): Result => {
    const before = snapshot;
    snapshot ??= new Map();
    try {
      return step();
    } finally {
      snapshot = before;
    }
  };
  return { home, store, layers, config: () => configIn(), configIn, withConfigSnapshot, now: clock };
}

export function refuseStandIn(home: Home): void {
  if (isStandIn(home))
    throw new Refusal('Inside `carapace launch`, only hooks reach Carapace. Run this in another terminal.');
}

/** The runtime whose `config` is that of one workspace. */
export function inWorkspace(runtime: Runtime, workspace: string): Runtime {
  return { ...runtime, shared: runtime.shared ?? runtime, config: () => runtime.configIn(workspace) };
}

/** What a background process needs of a home. It writes nothing, so it cannot bring back a home that is being removed. */
export function observeHome(): Pick<Runtime, 'home' | 'config' | 'now'> {
  const home = locateHome();
  const own = watchConfigOf(home, () => {});
  const layers = layersOf(home, () => {});
  return { home, config: () => layers.over(own()), now: Date.now };
}

export function layersOf(home: Home, write: typeof replaceFile, systemFile?: string): Layers {
  const records = new LayerRecords(home.layers, write);
  return new Layers({ records, readUntrusted: readUntrustedFile, userHome: homedir, systemFile });
}

function watchConfigOf({ config, lastGoodConfig, configCache }: Home, write: typeof replaceFile): () => ConfigInForce {
  return watchConfig({ config, lastGoodConfig, cache: configCache, build: BUILD, write });
}

/** Returns a runtime that ignores the emergency stop and database damage, which have no bearing on past calls. */
export function withoutEmergencies(runtime: Runtime): Runtime {
  return { ...runtime, home: { ...runtime.home, stop: '', damageNote: '' } };
}

/**
 * Returns a runtime with the same rules and an empty in-memory store, for replay. The caller must close its database.
 */
export function scratchRuntime(real: Runtime, now = real.now): Runtime {
  return {
    ...withoutEmergencies(real),
    store: openScratchStore(real.store.signer),
    now,
    shared: undefined,
    isScratch: true,
  };
}

export function schemaText(): string {
  return `${JSON.stringify(jsonSchema(), null, 2)}\n`;
}

function describeUpgrade(home: Home, { actions, reviews, backup }: LegacyImport): string {
  const config = readIfPresent(home.config);
  return [
    `Migrated this carapace-mcp home: ${plural(actions, 'action')} and ${plural(reviews, 'review')} kept.`,
    `The original is in ${backup}.`,
    'These rules now mean something else:',
    ...(config ? upgradeNotes(config) : []).map((note) => `- ${note}`),
    '',
  ].join('\n');
}

export function leaveRuntime({ store, home }: Runtime): void {
  closeIfWalIsLarge(store, home);
}
