import { list } from '../../text/fold.ts';
import { memoise } from '../../text/memo.ts';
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

const ALWAYS_RISKY = list('rm rimraf sh bash zsh sudo dd find psql mysql rsync carapace');
const known = new Map<string, Knowledge | undefined>();

/** Gathered on first use, so that a hook pays only for the programs in its command. */
export function knowledgeOf(program: string): Knowledge | undefined {
  if (program.length > 40) return undefined;
  if (known.size > 5000) known.clear();
  if (!known.has(program)) known.set(program, gather(program));
  return known.get(program);
}

/** All that a topic names, to tell quickly that it does not name a program. */
const textOf = memoise((topic: Topic) => JSON.stringify([topic, Object.keys(topic.handlers ?? {})]));

/** The tables are searched as they stand, in plain loops: building an index would cost a hook more than it saves. */
function gather(program: string): Knowledge | undefined {
  const named = <Value>(table: Readonly<Record<string, Value>> = {}): Value[] =>
    Object.keys(table)
      .filter((names) => names.includes(program) && list(names).includes(program))
      .map((names) => table[names] as Value);
  const formsOf = (texts: readonly string[] = []): Form[] => {
    const forms: Form[] = [];
    for (const text of texts) {
      if (text.includes(program) && text.split(' ', 1)[0]?.split('|').includes(program))
        forms.push(readForm(text.split(' ').slice(1)));
    }
    return forms;
  };
  const forms: Knowledge['forms'][number][] = [];
  const [handlers, preparers, readers, setUps]: [Handler[], Knowledge['prepare'][], Form[], Form[]] = [[], [], [], []];
  let isBuiltin = false;
  let isRisky = ALWAYS_RISKY.includes(program);
  for (const topic of TOPICS.filter((one) => textOf(one).includes(program))) {
    for (const [rule, hazard] of Object.entries(topic.hazards ?? {})) {
      for (const form of formsOf(hazard.forms)) {
        forms.push({ form, apply: (call) => call.hazard(rule) });
        isRisky ||= form.operands.length > 0;
      }
    }
    for (const [type, texts] of Object.entries(topic.types ?? {})) {
      for (const form of formsOf(texts)) forms.push({ form, apply: (call) => call.countsAs(type as ActionType) });
    }
    handlers.push(...named(topic.handlers));
    preparers.push(...named(topic.prepare));
    readers.push(...formsOf(topic.readers));
    setUps.push(...formsOf(topic.setUps));
    isBuiltin ||= topic.builtins?.includes(program) === true && list(topic.builtins).includes(program);
  }
  if (!isBuiltin && forms.length + handlers.length + readers.length + setUps.length === 0) return undefined;
  return {
    prepare: preparers[0],
    handler:
      handlers.length > 1
        ? (call) => handlers.map((handler) => handler(call)).find((printed) => printed !== undefined)
        : handlers[0],
    forms,
    isRisky,
    natureOf: (args) => (isBuiltin ? 'builtin' : readers.some((form) => fitsForm(form, args)) ? 'reader' : 'other'),
    setsUpShell: (args) => setUps.some((form) => fitsForm(form, args)),
  };
}
