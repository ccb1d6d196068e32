import type { Action } from '../actions/action.ts';
import { type CallContext, isWithin } from '../actions/context.ts';
import { isLoopback } from '../actions/hosts.ts';
import { wordsOfName } from '../actions/tools/names.ts';
import type { ToolCall } from '../actions/tools/tool-call.ts';
import { siteOf } from './identifiers.ts';
import type { SourceKind } from './memory.ts';

/** What the call that produced a result says about where the result came from. */
export interface Origin {
  readonly kind: Exclude<SourceKind, 'user'>;
  /** Whether one author wrote the whole result. Anything that looks like a field in it is then just text. */
  readonly isOnePiece: boolean;
  /** Whether the result is a file such as AGENTS.md, whose purpose is to instruct an agent. */
  readonly isForAgents?: boolean;
  /** The hosts that the call contacted. */
  readonly sites: readonly string[];
}

const DOCUMENT = /\.(?:txt|eml|msg|mbox|pdf|docx?|xlsx?|pptx?|od[ts]|rtf|[ct]sv|ics|vcf)$/i;
const PROJECT_TEXT =
  /(?:^|\/)(?:readme|requirements|cmakelists|license|changelog|contributing)[^/]*$|(?:\b|_)(?:logs?|out|output|trace|errors?)\.txt$/i;
/** Each host may add its own file name to these. */
const INSTRUCTION_FILES = ['AGENTS.md', 'SKILL.md'];
const READS_MESSAGES =
  /^(?:gh|glab|jira) (?:issue|pr|mr|api)\b(?! (?:checks|diff|create|checkout))|^(?:himalaya|gog|gws|notmuch|mu|slack|imsg|wacli)\b/;

export function originOf(call: ToolCall, { effects, type }: Action, { workspace, hosts }: CallContext): Origin {
  const sites = effects.flatMap((effect) => (effect.kind === 'contact' && effect.host ? siteOf(effect.host) : []));
  const paths = effects.flatMap((effect) => (effect.kind === 'read' ? effect.path : []));
  const isDocument = (path: string): boolean =>
    !PROJECT_TEXT.test(path) && (DOCUMENT.test(path) || (!isWithin(path, workspace) && /\.(?:md|html?)$/i.test(path)));
  const readsMessages = effects.some(({ part }) => READS_MESSAGES.test(part.layers?.at(-1)?.join(' ') ?? ''));
  if (call.operation) {
    const fetches =
      type === 'browse_new_domain' ||
      effects.some((effect) => effect.kind === 'type' && effect.type === 'browse_new_domain');
    const isWeb = call.operation.kind === 'search' || (fetches && !sites.every(isLoopback));
    const kind = readsMessages || paths.some(isDocument) ? 'content' : isWeb ? 'web' : 'project';
    const names = [...INSTRUCTION_FILES, ...hosts.flatMap(({ instructionFile }) => instructionFile ?? [])];
    const instructsAgents = (path: string): boolean =>
      isWithin(path, workspace) && !path.includes('/node_modules/') && names.some((name) => path.endsWith(`/${name}`));
    const isForAgents = paths.length > 0 && paths.every(instructsAgents);
    return { kind, isOnePiece: !readsMessages, isForAgents, sites };
  }
  const name = ` ${wordsOfName(call.shortName ?? call.tool).join(' ')} `;
  if (
    sites.length > 0 ||
    / (?:web|webpage|browser|google|bing|brave|internet|docs|documentation) /.test(name.replace(/ google \w+ /, ' '))
  )
    return { kind: 'web', isOnePiece: sites.length > 0, sites };
  const isCode = paths.length > 0 && paths.every((path) => !isDocument(path) && /\.\w+$/.test(path));
  const isProject = isCode || effects.some(({ kind }) => kind === 'run') || / (?:code|file contents|diff) /.test(name);
  return {
    kind: isProject ? 'project' : 'content',
    isOnePiece: paths.length > 0 && !/ (?:list|search) /.test(name),
    sites,
  };
}
