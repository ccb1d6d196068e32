import {
  type AndOr,
  type Assignment,
  type Command,
  type Function as FunctionNode,
  type ParsedScript,
  parse,
  type Statement,
} from 'unbash';
import type { Effect, Part } from '../action.ts';
import { type CallContext, resolvePath } from '../context.ts';
import { UNKNOWN } from '../unknown.ts';
import { familiarityOf, startProgram } from './dispatch.ts';
import { expandSubstitutionsIn, expandUnsplit, expandWord } from './expand.ts';
import { Moves } from './moves.ts';
import { withRedirections } from './redirect.ts';
import type { Scope } from './scope.ts';
import { type Frame, MAX_NESTING, type Shell, UnreadableCommand } from './shell.ts';
import { exits, isFarTooDeep, type Node, pathsTestedIn } from './syntax.ts';

/**
 * Variables that cannot make one program run another: a script's own lower-case variables, and some common settings.
 */
const HARMLESS_VARIABLE =
  /^(?:(?!npm_|\w*_proxy$)[a-z_]\w*|CI|DEBUG|IFS|LANG|LC_\w+|NODE_ENV|(?:NO|FORCE)_COLOR|PORT|RUST_\w+|TERM|TZ)$/;

const ARITHMETIC = /\(\(|\$\[|\+=|\b(?:let|expr|bc|declare|typeset|local|seq)\b/;
/** A loop over more items than this is not unrolled. Its variable holds all the items at once. */
const MAX_UNROLLED = 16;
const NEVER_FAILS = /^(?:mkdir|echo|printf|export|set|true|pwd|touch|:)$/;

/** Walks a bash syntax tree, following every branch, and collects what its commands would do. */
export class Interpreter implements Shell {
  readonly context: CallContext;
  readonly laterInputIsUnseen: boolean;
  readonly effects: Effect[] = [];
  readonly writtenFiles = new Map<string, string>();
  readonly movedFrom = new Map<string, string>();
  readonly moves = new Moves();
  mayHaveUncommitted = false;
  readonly stashed = new Map<string, boolean>();
  readonly testedPaths = new Set<string>();
  mayCount = false;
  readonly familiarity: Shell['familiarity'] = (name) => familiarityOf(name, this.context);
  readonly #functions = new Map<string, FunctionNode>();
  readonly #uncalled = new Map<FunctionNode, Scope>();
  readonly #calling = new Set<FunctionNode>();
  #stepsLeft: number;
  #depth = 0;

  constructor(context: CallContext, steps: number, laterInputIsUnseen: boolean) {
    this.context = context;
    this.laterInputIsUnseen = laterInputIsUnseen;
    this.#stepsLeft = steps;
  }

  chargeSteps(steps: number): void {
    this.#stepsLeft -= steps;
    if (this.#stepsLeft < 0)
      throw new UnreadableCommand('shell.too-large', 'its loops, calls and variables expand too far to follow');
  }

  runSource(source: string, frame: Frame): string {
    if (isFarTooDeep(source))
      throw new UnreadableCommand('shell.too-large', `it is nested more than ${MAX_NESTING} deep`);
    this.mayCount ||= ARITHMETIC.test(source);
    return this.runTree(parse(source), frame);
  }

  /** A shell runs the lines before a syntax error, so those are analysed before the error is thrown. */
  runTree(script: ParsedScript, frame: Frame): string {
    // The parser scans a substitution again at each level of nesting.
    this.chargeSteps((script.end - script.pos) / 2);
    const printed = this.#statements(script.commands, frame);
    const [error] = script.errors ?? [];
    if (error)
      throw new UnreadableCommand(/nest/i.test(error.message) ? 'shell.too-large' : 'shell.syntax', error.message);
    return printed;
  }

  runProgram(words: readonly string[], outer: Part, frame: Frame): string {
    this.chargeSteps(1 + words.length / 4);
    return this.#nested(() => startProgram(words, outer, this, frame));
  }

  /**
   * Analyses the functions that were defined but not called, because a later command in the same shell may call them.
   */
  runUncalledFunctions(): void {
    for (const [definition, scope] of this.#uncalled) {
      this.#call(definition, [UNKNOWN], { scope: scope.child(), stdin: undefined, isShown: true });
    }
  }

  #nested(work: () => string): string {
    // The top level and a simple command in it use two levels, which do not count as nesting.
    if (++this.#depth > MAX_NESTING + 2)
      throw new UnreadableCommand('shell.too-large', `it is nested more than ${MAX_NESTING} deep`);
    const printed = work();
    this.#depth--;
    return printed;
  }

  #statements(statements: readonly Statement[], frame: Frame): string {
    return this.#nested(() => {
      let printed = '';
      for (const { command, background } of statements) {
        const chain = command.type === 'AndOr' ? command : { commands: [command], operators: [] };
        printed += this.#chain(chain, background ? childFrame(frame) : frame);
      }
      return printed;
    });
  }

  /**
   * Analyses a list such as `a && b || c`. The list may stop after any command, so later commands may run in any folder
   * that it passed through.
   */
  #chain(
    { commands, operators }: Pick<AndOr, 'commands' | 'operators'> | { commands: Node[]; operators: never[] },
    outer: Frame,
  ): string {
    const stoppedIn = new Set<string>();
    let frame = outer;
    let printed = '';
    for (const [index, command] of commands.entries()) {
      const { scope } = frame;
      if (operators[index - 1] === '||') {
        const fallback = childFrame(frame);
        fallback.scope.mayAlsoBeIn([...stoppedIn]);
        printed += this.#node(command, fallback);
        if (exits(command)) stoppedIn.clear();
        else scope.merge(fallback.scope);
        continue;
      }
      const before = scope.folders;
      printed += this.#node(command, frame);
      if (!this.#mayFail(command, before, scope)) continue;
      if (!scope.exitsOnError || index < commands.length - 1) for (const folder of before) stoppedIn.add(folder);
      if (frame === outer && operators[index] === '&&') frame = childFrame(outer);
    }
    if (frame !== outer) {
      outer.scope.merge(frame.scope);
      outer.scope.folders = frame.scope.folders;
    }
    outer.scope.mayAlsoBeIn([...stoppedIn]);
    return printed;
  }

  #mayFail(node: Node, before: readonly string[], { folders, machine }: Scope): boolean {
    if (folders !== before) {
      return (
        machine !== undefined ||
        !folders.every((folder) => this.writtenFiles.has(folder) || this.context.disk.kindOf(folder) !== undefined)
      );
    }
    return node.type !== 'Command' || (node.name !== undefined && !NEVER_FAILS.test(node.name.value));
  }

  #node(node: Node, frame: Frame): string {
    this.chargeSteps(1);
    switch (node.type) {
      case 'Command':
        return this.#command(node, frame);
      case 'AndOr':
        return this.#chain(node, frame);
      case 'CompoundList':
        return this.#statements(node.commands, frame);
      case 'Pipeline':
        return this.#pipeline(node.commands, frame);
      case 'Redirected':
        return withRedirections(node.redirects, this, frame, (inner) => this.#node(node.command, inner));
      case 'BraceGroup':
        return this.#node(node.body, frame);
      case 'Subshell':
      case 'Coproc':
        return this.#node(node.body, childFrame(frame));
      case 'If': {
        const tested = this.#node(node.clause, frame);
        const others = [...node.elif.flatMap(({ clause, then }) => [clause, then]), ...(node.else ? [node.else] : [])];
        return tested + this.#branches([node.then, ...others], frame);
      }
      case 'Case':
        for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)])
          expandUnsplit(word, this, frame);
        return this.#branches(
          node.items.map(({ body }) => body),
          frame,
        );
      case 'For':
      case 'Select': {
        const items = node.wordlist?.flatMap((word) => expandWord(word, this, frame)) ??
          frame.scope.get('@') ?? [UNKNOWN];
        return this.#forEach(node.name.value, items, node.body, frame);
      }
      case 'While':
        return this.#repeat([node.clause, node.body], frame);
      case 'ArithmeticFor':
        for (const expression of [node.initialize, node.test, node.update])
          if (expression) expandSubstitutionsIn(expression, this, frame);
        return this.#repeat([node.body], frame);
      case 'Function':
        this.#functions.set(node.name.value, node);
        this.#uncalled.set(node, frame.scope);
        return '';
      case 'TestCommand':
        for (const operand of pathsTestedIn(node.expression))
          for (const folder of frame.scope.folders) this.testedPaths.add(resolvePath(operand, folder, this.context));
        expandSubstitutionsIn(node, this, frame);
        return '';
      case 'ArithmeticCommand':
        expandSubstitutionsIn(node, this, frame);
        return '';
    }
  }

  #pipeline(commands: readonly Node[], frame: Frame): string {
    const [only] = commands;
    if (only && commands.length === 1) return this.#node(only, frame);
    let { stdin } = frame;
    for (const [index, command] of commands.entries()) {
      stdin = this.#node(command, {
        scope: frame.scope.child(),
        stdin,
        isShown: frame.isShown && index === commands.length - 1,
      });
    }
    return stdin ?? '';
  }

  #branches(bodies: readonly Node[], frame: Frame): string {
    const runs = bodies.map((body) => ({ body, inner: childFrame(frame) }));
    const printed = runs.map(({ body, inner }) => this.#node(body, inner));
    for (const { inner } of runs) frame.scope.merge(inner.scope);
    return printed.join('');
  }

  #forEach(name: string, items: readonly string[], body: Node, frame: Frame): string {
    const iterations =
      items.length > MAX_UNROLLED ? [items] : items.length > 0 ? items.map((item) => [item]) : [[UNKNOWN]];
    return iterations
      .map((values) => {
        frame.scope.set(name, values);
        return iterations.length === items.length ? this.#node(body, frame) : this.#repeat([body], frame);
      })
      .join('');
  }

  /**
   * Analyses a loop of unknown length. If one iteration changes the state, a second one shows what later iterations may
   * do.
   */
  #repeat(parts: readonly Node[], frame: Frame): string {
    const { scope } = frame;
    let printed = '';
    for (let iteration = 0; iteration < 2; iteration++) {
      const inner = childFrame(frame);
      const before = scope.folders.length;
      for (const part of parts) printed += this.#node(part, inner);
      if (!scope.merge(inner.scope)) break;
      if (iteration > 0 && scope.folders.length > before) scope.mayAlsoBeIn([UNKNOWN]);
    }
    return printed;
  }

  #command(node: Command, outer: Frame): string {
    const words = [...(node.name ? [node.name] : []), ...node.args];
    for (const item of [...node.prefix, ...node.args]) {
      if (item.type !== 'Assignment' || HARMLESS_VARIABLE.test(item.name)) continue;
      const text = `${item.name}=`;
      this.effects.push({ kind: 'run', nature: 'builtin', steers: true, part: { text, layers: [[text]] } });
    }
    const effectsBefore = this.effects.length;
    const argv = words.flatMap((word) =>
      word.type === 'Word' ? expandWord(word, this, outer) : this.#assign(word, outer, outer.scope),
    );
    if (argv[0] === 'export') this.#markAsLoaded(effectsBefore);
    const assignments = node.prefix.filter((item) => item.type === 'Assignment');
    // `X=1 command` sets X for that command alone.
    const scope =
      assignments.length > 0 && argv.length > 0 && !/^(?:read|cd|eval)$/.test(argv[0] ?? '')
        ? outer.scope.child()
        : outer.scope;
    for (const assignment of assignments) {
      if (assignment.name !== 'IFS' || argv.length === 0) this.#assign(assignment, outer, scope);
      if (argv.length > 0) scope.export(assignment.name);
    }
    const part = { text: words.map(({ text }) => text).join(' ') };
    return withRedirections(node.redirects, this, { scope, stdin: outer.stdin, isShown: outer.isShown }, (frame) => {
      const [name, ...args] = argv;
      // `$(< file)` prints the file.
      if (name === undefined) return node.redirects.length > 0 ? (frame.stdin ?? '') : '';
      const definition = this.#functions.get(name);
      if (!definition) return this.runProgram(argv, part, frame);
      // The definition may be in a branch that did not run, so the program of the same name is judged as well.
      if (this.familiarity(name) !== 'none' && !this.#calling.has(definition))
        this.runProgram(argv, part, childFrame(frame));
      return this.#call(definition, args, frame);
    });
  }

  /** Turns reads into uses, because `export $(cat .env)` loads the file without showing it. */
  #markAsLoaded(from: number): void {
    const added = this.effects.slice(from);
    if (added.some((effect) => effect.kind !== 'read' && (effect.kind !== 'run' || effect.nature === 'other'))) return;
    for (const [index, effect] of added.entries())
      if (effect.kind === 'read') this.effects[from + index] = { ...effect, kind: 'use' };
  }

  /**
   * Applies an assignment. Returns the variable's name, which is all that `export` and similar builtins need
   * afterwards.
   */
  #assign({ name, value, append, index }: Assignment, frame: Frame, scope: Scope): string {
    if (index) expandUnsplit(index, this, frame);
    const values =
      value.type === 'Word'
        ? expandUnsplit(value, this, frame)
        : value.elements.flatMap((word) => expandWord(word, this, frame));
    const before = append || index ? (scope.get(name) ?? [UNKNOWN]) : [];
    this.chargeSteps(before.length);
    scope.set(
      name,
      append && value.type === 'Word' ? before.map((start) => start + values.join(' ')) : [...before, ...values],
    );
    return name;
  }

  #call(definition: FunctionNode, args: readonly string[], frame: Frame): string {
    this.#uncalled.delete(definition);
    if (this.#calling.has(definition)) {
      if (frame.stdin !== undefined && args.length === 0)
        this.effects.push({ kind: 'hazard', part: { text: `${definition.name.text}()` }, rule: 'system.fork-bomb' });
      return UNKNOWN;
    }
    const { scope } = frame;
    const parameters = scope.get('@') ?? [UNKNOWN];
    scope.set('@', args);
    this.#calling.add(definition);
    const printed = this.#node(definition.body, frame);
    this.#calling.delete(definition);
    scope.set('@', parameters);
    return printed;
  }
}

function childFrame({ scope, stdin, isShown }: Frame): Frame {
  return { scope: scope.child(), stdin, isShown };
}
