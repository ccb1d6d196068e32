import { list } from '../../text/fold.ts';
import type { RunEffect } from '../action.ts';
import type { ActionType } from '../action-types.ts';
import type { Call } from '../shell/call.ts';
import { type Form, fitsForm, readForm } from '../shell/forms.ts';
import { BUILTINS } from './builtins.ts';
import { CARAPACE } from './carapace.ts';
import { CLOUD } from './cloud.ts';
import { CONTAINERS } from './containers.ts';
import { CREDENTIALS } from './credentials.ts';
import { DATABASES } from './databases.ts';
import { FILES } from './files.ts';
import { FIND } from './find.ts';
import { GIT } from './git.ts';
import { INTERPRETERS } from './interpreters.ts';
import { NETWORK } from './network.ts';
import { PACKAGES } from './packages.ts';
import { READERS } from './readers.ts';
import { SYSTEM } from './system.ts';
import type { Handler, Hazard, Topic } from './topic.ts';
import { WRAPPERS } from './wrappers.ts';

const TOPICS: readonly Topic[] = [
  BUILTINS,
  WRAPPERS,
  INTERPRETERS,
  READERS,
  FILES,
  FIND,
  GIT,
  DATABASES,
  CLOUD,
  CONTAINERS,
  SYSTEM,
  PACKAGES,
  NETWORK,
  CREDENTIALS,
  CARAPACE,
];

export const HAZARDS: ReadonlyMap<string, Hazard> = new Map(
  TOPICS.flatMap(({ hazards = {} }) => Object.entries(hazards)),
);

/** Everything that the topics say about one program. */
interface Knowledge {
  readonly prepare: ((call: Call) => Call) | undefined;
  readonly handler: Handler | undefined;
  readonly forms: readonly { readonly form: Form; apply(call: Call): void }[];
  /** Worth reading even where it stands among another program's arguments. */
  readonly isRisky: boolean;
  natureOf(args: readonly string[]): RunEffect['nature'];
  setsUpShell(args: readonly string[]): boolean;
}

const ALWAYS_RISKY = new Set(list('rm rimraf sh bash zsh sudo dd find psql mysql rsync carapace'));
const known = new Map<string, Knowledge | undefined>();

/** Gathered on first use, so that a hook pays only for the programs in its command. */
export function knowledgeOf(program: string): Knowledge | undefined {
  if (program.length > 40) return undefined;
  if (known.size > 5000) known.clear();
  if (!known.has(program)) known.set(program, gather(program));
  return known.get(program);
}

function gather(program: string): Knowledge | undefined {
  const named = <Value>(table: Readonly<Record<string, Value>> = {}): Value[] =>
    Object.entries(table).flatMap(([names, value]) =>
      names.includes(program) && list(names).includes(program) ? [value] : [],
    );
  const formsOf = (texts: readonly string[] = []): Form[] =>
    texts
      .filter((text) => text.includes(program))
      .map(list)
      .flatMap(([names = '', ...words]) => (names.split('|').includes(program) ? readForm(words) : []));

  const hazards = [...HAZARDS].flatMap(([rule, { forms }]) =>
    formsOf(forms).map((form) => ({ form, apply: (call: Call) => call.hazard(rule) })),
  );
  const types = TOPICS.flatMap((topic) => Object.entries(topic.types ?? {})).flatMap(([type, forms]) =>
    formsOf(forms).map((form) => ({ form, apply: (call: Call) => call.countsAs(type as ActionType) })),
  );
  const handlers = TOPICS.flatMap((topic) => named(topic.handlers));
  const readers = TOPICS.flatMap((topic) => formsOf(topic.readers));
  const setUps = TOPICS.flatMap((topic) => formsOf(topic.setUps));
  const isBuiltin = TOPICS.some(({ builtins = '' }) => builtins.includes(program) && list(builtins).includes(program));
  if (!isBuiltin && hazards.length + types.length + handlers.length + readers.length + setUps.length === 0)
    return undefined;
  return {
    prepare: TOPICS.flatMap((topic) => named(topic.prepare))[0],
    handler:
      handlers.length > 1
        ? (call) => handlers.map((handler) => handler(call)).find((printed) => printed !== undefined)
        : handlers[0],
    forms: [...hazards, ...types],
    isRisky: ALWAYS_RISKY.has(program) || hazards.some(({ form }) => form.operands.length > 0),
    natureOf: (args) => (isBuiltin ? 'builtin' : readers.some((form) => fitsForm(form, args)) ? 'reader' : 'other'),
    setsUpShell: (args) => setUps.some((form) => fitsForm(form, args)),
  };
}
