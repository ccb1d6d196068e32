import { lstatSync, type Stats, statSync } from 'node:fs';
import type { LayerName } from '../../core/policy/decision.ts';
import { messageOf } from '../../core/text/display.ts';
import { hasReliableTimes, isSameFile, readConfigFile } from '../file.ts';
import { lostRestrictions, type Setting } from './compare.ts';
import { type FolderMark, folderMarkOf, isFolderNew } from './folder-mark.ts';
import { type Layer, plainReading } from './layer.ts';
import { type Acceptance, digestOfFile, type LayerRecords, NO_STANDING, type Standing } from './records.ts';
import { MAX_REPOSITORY_BYTES, readVersion, TOO_LARGE, type Version } from './version.ts';

/** An agent could otherwise make every later call slow. The oldest are kept, so it cannot push one out. */
const MAX_SEEN_VERSIONS = 8;
/** Enough for the branches in use. The content that was trusted longest ago is forgotten first. */
const MAX_ACCEPTED = 16;

/** A file's bytes, why it cannot be read, or undefined if there is none. */
type Content = Buffer | string | undefined;

/** Reads a regular file without following a link or waiting on a pipe. Undefined for anything else. */
export type ReadUntrusted = (path: string, maxBytes: number) => Buffer | undefined;

interface Reading {
  readonly stats: Stats | string | undefined;
  readonly canTrustStats: boolean;
  readonly recordsStamp: object | undefined;
  readonly folder: FolderMark | undefined;
  readonly content: Content;
  /** Tells whether anything that the layer is made from has changed. */
  readonly identity: string;
  readonly layer: Layer | undefined;
}

/** One place where a layer's file may be. While nothing changes, `read` costs one `stat` and returns the same object. */
export class LayerFile {
  readonly #place: Pick<Layer, 'name' | 'file' | 'isAdded'>;
  readonly #records: LayerRecords;
  readonly #readUntrusted: ReadUntrusted;
  #last: Reading | undefined;
  #noted: Layer | undefined;

  constructor(place: Pick<Layer, 'name' | 'file' | 'isAdded'>, records: LayerRecords, readUntrusted: ReadUntrusted) {
    this.#place = place;
    this.#records = records;
    this.#readUntrusted = readUntrusted;
  }

  /** `recordsStamp` must be another object whenever the records may have changed. */
  read(recordsStamp?: object): Layer | undefined {
    const { name, file } = this.#place;
    const stats = statsOf(name, file);
    const last = this.#last;
    const isUnchanged = typeof stats === 'object' ? isSameFile(last?.stats, stats) : last?.stats === stats;
    if (last?.canTrustStats && isUnchanged && last.recordsStamp === recordsStamp) {
      // While a missing file's rules are kept, only its folder can show that another project has taken the place.
      const isReplaced = stats === undefined && last.layer !== undefined && isFolderNew(file, last.folder);
      if (!isReplaced) return last.layer;
    }
    const content = typeof stats === 'object' ? contentOf(name, file, stats, this.#readUntrusted) : stats;
    const { accepted, seen } = name === 'repository' ? this.#records.standingOf(file) : NO_STANDING;
    const hasRules = content !== undefined || seen.length > 0;
    const folder = name === 'repository' && hasRules ? folderMarkOf(file) : undefined;
    const digest = typeof content === 'object' ? digestOfFile(content) : '';
    const others = seen.filter((bytes) => typeof content !== 'object' || !bytes.equals(content));
    const identity = JSON.stringify([digest || content, folder, accepted, others.map(digestOfFile)]);
    const layer =
      last?.identity === identity ? last.layer : this.#load(content, digest, { accepted, seen: others }, folder);
    // A failure to read may pass without any change to the file.
    const canTrustStats =
      stats === undefined || (typeof stats === 'object' && digest !== '' && hasReliableTimes(stats));
    this.#last = { stats, canTrustStats, recordsStamp, folder, content, identity, layer };
    return layer;
  }

  /** Notes that an agent works under the content that was last read, whose restrictions then hold until the user lets them go. */
  noteUse(): void {
    const { layer, content } = this.#last ?? {};
    if (!layer?.current || layer === this.#noted || layer.name !== 'repository' || typeof content !== 'object') return;
    const { current, file, digest } = layer;
    const { accepted, seen } = this.#records.standingOf(file);
    const held = withoutReleased(seen, acceptanceOf(digest, accepted));
    const isWorthKeeping = !current.isFaulty && lostRestrictions(current, undefined).length > 0;
    let next = held;
    if (isWorthKeeping && !held.some((bytes) => bytes.equals(content))) {
      const kept = held.filter((bytes) => restrictsMore(readVersion('repository', bytes), current));
      if (kept.length < MAX_SEEN_VERSIONS) next = [...kept, content];
    }
    if (next !== held || held.length < seen.length) this.#records.saveStanding(file, { accepted, seen: next });
    this.#noted = layer;
  }

  /** Records the user's word on the content that was last read: these loosenings apply, and earlier versions no longer hold. */
  trust(loosenings: readonly Setting[]): void {
    const { file } = this.#place;
    const { layer, content } = this.#last ?? {};
    const digest = layer?.digest ?? '';
    const { accepted, seen } = this.#records.standingOf(file);
    const released = new Set([...(acceptanceOf(digest, accepted)?.released ?? []), ...seen.map(digestOfFile)]);
    released.delete(digest);
    const acceptance = { digest, loosenings, released: [...released].slice(-MAX_ACCEPTED) };
    this.#records.saveStanding(file, {
      accepted: [...accepted.filter((other) => other.digest !== digest), acceptance].slice(-MAX_ACCEPTED),
      seen: typeof content === 'object' ? [content] : [],
    });
  }

  /** Withdraws the trust in every content of the file. Returns whether there was any. */
  revokeTrust(): boolean {
    const { file } = this.#place;
    const { accepted, seen } = this.#records.standingOf(file);
    if (accepted.length > 0) this.#records.saveStanding(file, { accepted: [], seen });
    return accepted.length > 0;
  }

  #load(content: Content, digest: string, standing: Standing, folder: FolderMark | undefined): Layer | undefined {
    const { name, file } = this.#place;
    const current = content === undefined ? undefined : readVersion(name, content);
    if (current && !current.isFaulty) this.#records.saveLastGood(file, content as Buffer, folder);
    const saved = current?.isFaulty ? this.#records.lastGoodOf(file) : undefined;
    const lastGood = [saved && readVersion(name, saved)].find((version) => version && !version.isFaulty);
    // A file that cannot be read has no digest either, and must not pass for one whose absence was accepted.
    const acceptance = !current || plainReading(current) ? acceptanceOf(digest, standing.accepted) : undefined;
    const earlier = withoutReleased(standing.seen, acceptance)
      .map((bytes) => ({ bytes, version: readVersion(name, bytes) }))
      .filter(({ version }) => restrictsMore(version, lastGood ?? current));
    if (!current && earlier.length === 0) return undefined;
    const isTrusted = current !== undefined && acceptance !== undefined;
    return {
      ...this.#place,
      current,
      digest,
      lastGood,
      earlier: earlier.map(({ version }) => version),
      isEachAccepted: isTrusted && earlier.every(({ bytes }) => acceptanceOf(digestOfFile(bytes), standing.accepted)),
      isTrusted,
      accepted: acceptance?.loosenings ?? [],
    };
  }
}

function acceptanceOf(digest: string, accepted: readonly Acceptance[]): Acceptance | undefined {
  return accepted.find((acceptance) => acceptance.digest === digest);
}

function withoutReleased(seen: readonly Buffer[], acceptance: Acceptance | undefined): Buffer[] {
  return seen.filter((bytes) => !acceptance?.released.includes(digestOfFile(bytes)));
}

function restrictsMore(version: Version, other: Version | undefined): boolean {
  return lostRestrictions(version, other).length > 0;
}

/** Only a file that is surely not there counts as missing. Any other failure is a fault. */
function statsOf(layer: LayerName, file: string): Stats | string | undefined {
  try {
    // Tools that manage a system's files often link to them. A repository's link could lead anywhere.
    return (layer === 'repository' ? lstatSync : statSync)(file, { throwIfNoEntry: false });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    // An agent that cannot enter a folder has no repository there either.
    return code === 'ENOTDIR' || (layer === 'repository' && code !== 'EIO') ? undefined : messageOf(error);
  }
}

function contentOf(layer: LayerName, file: string, stats: Stats, readUntrusted: ReadUntrusted): Buffer | string {
  if (layer === 'organisation') return readConfigFile(file);
  if (!stats.isFile())
    return stats.isSymbolicLink() ? 'it is a link, and not a regular file' : 'it is not a regular file';
  if (stats.size > MAX_REPOSITORY_BYTES) return TOO_LARGE;
  return readUntrusted(file, MAX_REPOSITORY_BYTES) ?? 'it cannot be read';
}
