import type { FileDetail, FileEffect, Part } from '../action.ts';
import type { ActionType } from '../action-types.ts';
import { type CallContext, isWithin, resolvePath } from '../context.ts';
import { hostsOfUrl, isLoopback } from '../hosts.ts';
import { findSecrets } from '../secrets.ts';
import { DOWNLOADED, ENVIRONMENT, isKnown, LOCAL, replaceUnknown, SECRET, UNKNOWN } from '../unknown.ts';
import { PIPE_FILE } from './expand.ts';
import type { Scope } from './scope.ts';
import type { Frame, Shell } from './shell.ts';

const STDIN_FILE = /^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/;
const NOT_A_FILE = /^(?:-$|\/dev\/(?:null|zero|u?random|stdin|stdout|stderr|tty|fd\/))/;

/** One program being started, and the means for its table entry to say what it does. */
export class ProgramCall {
  readonly shell: Shell;
  readonly frame: Frame;
  readonly part: Part;
  /** Its plain name: no folder, version or capitals. */
  readonly program: string;
  readonly args: readonly string[];

  constructor(shell: Shell, frame: Frame, part: Part, program: string, args: readonly string[]) {
    this.shell = shell;
    this.frame = frame;
    this.part = part;
    this.program = program;
    this.args = args;
  }

  get context(): CallContext {
    return this.shell.context;
  }

  get scope(): Scope {
    return this.frame.scope;
  }

  get stdin(): string | undefined {
    return this.frame.stdin;
  }

  /** What it reads from standard input, piped or typed. */
  get input(): string {
    return this.stdin ?? (this.shell.laterInputIsUnseen ? UNKNOWN : '');
  }

  /** Says that this program takes commands from its input. Returns whether they will be typed, and so are not known. */
  awaitsCommands(): boolean {
    if (this.stdin === undefined && this.shell.laterInputIsUnseen) this.hazard('shell.interactive');
    return this.stdin === undefined;
  }

  /** The same call with other arguments, or in other surroundings. */
  with(args: readonly string[], frame: Partial<Frame> = {}): ProgramCall {
    return new ProgramCall(this.shell, { ...this.frame, ...frame }, this.part, this.program, args);
  }

  /** The same call after changing folder, as `git -C` does. */
  inFolder(folder: string | undefined): ProgramCall {
    if (folder === undefined) return this;
    const scope = this.scope.child();
    scope.folders = this.resolve(folder);
    return this.with(this.args, { scope });
  }

  /** One path for each folder that the shell may be in. */
  resolve(written: string): string[] {
    return [...new Set(this.scope.folders.map((folder) => resolvePath(written, folder, this.context)))];
  }

  hazard(rule: string, detail?: string): void {
    this.shell.effects.push({ kind: 'hazard', part: this.part, rule, detail });
  }

  countsAs(type: ActionType): void {
    this.shell.effects.push({ kind: 'type', part: this.part, type });
  }

  touch(kind: FileEffect['kind'], written: string, detail: FileDetail = {}): void {
    if (written === '' || NOT_A_FILE.test(written)) return;
    const { machine } = this.scope;
    const follows = /\/\.?$/.test(written);
    for (const resolved of this.resolve(written)) {
      this.shell.spend(1);
      if (kind === 'write') this.#remember(resolved, detail);
      const paths = machine?.mounts
        ? onHost(resolved, machine.mounts, detail)
        : [resolved, ...this.#originOf(resolved)];
      const remote = machine !== undefined && !machine.mounts;
      // `[ -f .env ] || cp …` writes only where there is nothing to lose.
      const appends =
        detail.appends || (kind === 'write' && this.shell.tested.has(resolved) && detail.content === LOCAL);
      for (const path of paths)
        this.shell.effects.push({ kind, part: this.part, path, follows, remote, ...detail, appends });
    }
  }

  /** Reads a file, and gives what is known of its content. */
  read(written: string, detail?: FileDetail): string {
    this.touch('read', written, detail);
    return this.contentOf(written);
  }

  contentOf(written: string): string {
    if (STDIN_FILE.test(written)) return this.input;
    if (written.startsWith(PIPE_FILE)) return written.slice(PIPE_FILE.length);
    if (written === '/dev/null') return '';
    return this.shell.written.size > 0
      ? (this.resolve(written)
          .map((path) => this.shell.written.get(path))
          .find((text) => text !== undefined) ?? LOCAL)
      : LOCAL;
  }

  /** Notes the host of a URL. Returns whether it may be another machine. */
  contact(url: string): boolean {
    const authority = url.replace(/^[a-z][a-z0-9+.-]*:\/\//i, '').split(/[/?#]/, 1)[0] ?? '';
    const hosts = isKnown(authority.replace(/^.*@|:[^:]*$/g, '')) ? hostsOfUrl(replaceUnknown(url, '0')) : [];
    for (const host of hosts.length > 0 ? hosts : [undefined])
      this.shell.effects.push({ kind: 'contact', part: this.part, host });
    return hosts.length === 0 || !hosts.every(isLoopback);
  }

  /** Notes the secrets in what goes to another machine. */
  sendsOut(...texts: readonly (string | undefined)[]): void {
    const text = texts.join('\n');
    const names = [
      ...findSecrets(text),
      ...(text.includes(SECRET) || text.includes(ENVIRONMENT) ? ['secret from the environment'] : []),
    ];
    for (const name of names) this.shell.effects.push({ kind: 'secret', part: this.part, name });
  }

  /** Starts the program that this one wraps. */
  run(words: readonly string[], frame: Partial<Frame> = {}): string {
    return words.length > 0 ? this.shell.runProgram(words, this.part, { ...this.frame, ...frame }) : '';
  }

  /** Has a shell run this text, by default in a new process. */
  runScript(source: string, frame: Partial<Frame> = {}): string {
    if (source.includes(DOWNLOADED) && !/[\w=]/.test(source)) {
      this.hazard('download.run');
      return UNKNOWN;
    }
    return this.shell.runSource(source, { ...this.frame, scope: this.scope.process(), ...frame });
  }

  #remember(path: string, { content = LOCAL, appends }: FileDetail): void {
    const { written } = this.shell;
    written.set(path, appends ? (written.get(path) ?? `${LOCAL}\n`) + content : content);
  }

  /** After `mv src old`, deleting `old` deletes what was `src`. */
  #originOf(path: string): string[] {
    const { origins } = this.shell;
    for (let end = path.length; origins.size > 0 && end > 0; end = path.lastIndexOf('/', end - 1)) {
      const origin = origins.get(path.slice(0, end));
      if (origin !== undefined) return [origin + path.slice(end)];
    }
    return [];
  }
}

function onHost(path: string, mounts: readonly (readonly [string, string])[], { recursive }: FileDetail): string[] {
  if (!path.startsWith('/')) return mounts.length > 0 ? [path] : [];
  return mounts.flatMap(([inside, host]) => {
    if (isWithin(path, inside)) return (host + path.slice(inside.length)).replace(/^\/\//, '/');
    return recursive && isWithin(inside, path.replace(/\/\*$/, '') || '/') ? host : [];
  });
}
