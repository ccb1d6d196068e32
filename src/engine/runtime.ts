import { existsSync } from 'node:fs';
import { type ConfigInForce, watchConfig } from '../config/live.ts';
import { defaultConfigText, jsonSchema } from '../config/spec.ts';
import { upgradeNotes } from '../config/upgrade-notes.ts';
import { plural } from '../core/text/display.ts';
import { describeDamage } from '../store/damage.ts';
import { createHomeDir, createOnce, type Home, locateHome, readIfPresent, replaceFile } from '../store/home.ts';
import type { LegacyImport } from '../store/migrate.ts';
import { closeIfWalIsLarge, openScratchStore, openStore } from '../store/open.ts';
import type { Store } from '../store/store.ts';
import { recordAdmin } from './admin-log.ts';
import { BUILD } from './build.ts';

/** An open home: what every door works through. */
export interface Runtime {
  readonly home: Home;
  readonly store: Store;
  /** The config in force at this moment. */
  config(): ConfigInForce;
  /** Runs one step, which must not wait for anything, under one reading of the config. */
  withConfigSnapshot<Result>(step: () => Result): Result;
  now(): number;
  /** The door that the user's own changes are logged under. Default: `cli`. */
  readonly adminDoor?: string;
}

export interface RuntimeOptions {
  readonly home?: string | undefined;
  readonly clock?: (() => number) | undefined;
  /** Told if this process adopts a carapace-mcp home, or finds the database damaged. */
  readonly tell?: (news: string) => void;
  /** For a door that guards: with a full disk or a read-only home it still judges, so that reads go on and blocks hold. */
  readonly allowFallback?: boolean;
}

/** Opens the home. The first run creates it, and several first runs may race. */
export function openRuntime({
  home: dir,
  clock = Date.now,
  tell,
  allowFallback = false,
}: RuntimeOptions = {}): Runtime {
  const home = locateHome(dir);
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
  const config = watchConfig({
    config: home.config,
    lastGoodConfig: home.lastGoodConfig,
    cache: home.configCache,
    build: BUILD,
    write: replaceFile,
  });
  // Reading it now keeps a last good copy before anything can damage the file.
  config();
  let held: ConfigInForce | undefined;
  const withConfigSnapshot = <Result>(step: () => Result): Result => {
    const before = held;
    held ??= config();
    try {
      return step();
    } finally {
      held = before;
    }
  };
  return { home, store, config: () => held ?? config(), withConfigSnapshot, now: clock };
}

/** For judging by the rules alone, as for the past, of which today's emergency stop or damage says nothing. */
export function withoutEmergencies(runtime: Runtime): Runtime {
  return { ...runtime, home: { ...runtime.home, stop: '', damageNote: '' } };
}

/** The same rules over an empty store in memory, so that calls can be played through without a trace. Close its database. */
export function scratchRuntime(real: Runtime, now = real.now): Runtime {
  return { ...withoutEmergencies(real), store: openScratchStore(real.store.signer), now };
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
