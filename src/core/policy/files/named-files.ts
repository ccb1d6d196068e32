import { type CallContext, type Disk, isWithin } from '../../actions/context.ts';
import { isDatabaseName } from '../../actions/disposable.ts';
import { isRebuildable } from '../../actions/loss/rebuildable.ts';
import { select } from '../../actions/loss/selection.ts';
import { type Loss, lossesIn } from '../../actions/loss/survey.ts';

/** One call may destroy this many saved files of older work by name. More are a bulk loss, as a pattern's would be. */
const MAX_UNASKED = 2;

/** Judges the single files that one action deletes or replaces. */
export class NamedFiles {
  readonly #context: CallContext;
  readonly #seen = new Set<string>();
  readonly #unexamined: string[] = [];
  readonly #older: Loss[] = [];

  constructor(context: CallContext) {
    this.#context = context;
  }

  /** The losses that destroying this file should ask about, counting the files that came before it. */
  lossesOf(path: string): readonly Loss[] {
    const alone = this.lossesAlone(path);
    if (alone.length > 0 || this.#seen.has(path) || this.#older.length > MAX_UNASKED) return alone;
    if (!this.#context.copies.isOn || isRebuildable(path, this.#context)) return [];
    this.#seen.add(path);
    this.#unexamined.push(path);
    // Git is not run until there are enough files to matter.
    if (this.#seen.size <= MAX_UNASKED) return [];
    this.#older.push(...this.#unexamined.splice(0).flatMap((file) => this.#survey(file)));
    return this.#older.length > MAX_UNASKED ? this.#older : [];
  }

  /** A saved file may go, unless it is a database, which can hold as much work as a folder. */
  lossesAlone(path: string): readonly Loss[] {
    const { copies, disk, workspace } = this.#context;
    if (!disk.factsOf(path)?.isRegular || isRebuildable(path, this.#context)) return [];
    const mayGo = copies.isOn ? copies.whyUnsaved(path) === undefined : isWithin(path, workspace);
    return mayGo && !isDatabaseName(path) ? [] : this.#survey(path);
  }

  #survey(path: string): Loss[] {
    return lossesIn(select(path, false, this.#context.disk), this.#context);
  }
}

export function isSameContent(a: string, b: string, disk: Disk): boolean {
  if (disk.factsOf(a)?.size !== disk.factsOf(b)?.size) return false;
  const id = disk.contentId(a);
  return id !== undefined && id === disk.contentId(b);
}
