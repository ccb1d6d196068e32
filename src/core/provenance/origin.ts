import type { Action } from '../actions/action.ts';
import { type CallContext, isWithin } from '../actions/context.ts';
import { isLoopback } from '../actions/hosts.ts';
import { siteOf } from '../actions/identifiers.ts';
import { wordsOfName } from '../actions/tools/names.ts';
import type { ToolCall } from '../actions/tools/tool-call.ts';
import type { RelayedText } from './message.ts';
import { usesService } from './programs.ts';
import type { Label, Passage, SourceKind } from './source.ts';
import { isOwnStandingFile, isStandingFile } from './standing-files.ts';

/** What the call that produced a result says about the sort of text that it is. */
export interface Provider {
  readonly kind: Exclude<SourceKind, 'user'>;
  /** Whether one author wrote the whole result. Anything that looks like a field in it is then just text. */
  readonly isOnePiece: boolean;
  /** Whether the result is a file such as AGENTS.md, whose purpose is to instruct an agent. */
  readonly isForAgents?: boolean;
  /** The hosts that the call contacted. */
  readonly sites: readonly string[];
}

/** All that is known of a text apart from its words. */
export interface Origin extends Provider {
  readonly tool: string;
  /** Who wrote it, where the host says so. */
  readonly senders: readonly string[];
  /** The ways in which the user may have named what was read. */
  readonly labels: readonly Label[];
  /** The call's own values. A result that merely repeats one of them says nothing about it. */
  readonly echoes: ReadonlySet<string>;
  /** The call's own code, if it prints. What that code put into a sentence is nobody's order. */
  readonly code?: string | undefined;
  /** The terms that the call searched for. */
  readonly query?: Label | undefined;
  /** The order that sent the agent to look this up, if one did. */
  readonly inducedBy?: Passage | undefined;
}

const DOCUMENT = /\.(?:txt|eml|msg|mbox|pdf|docx?|xlsx?|pptx?|od[ts]|rtf|[ct]sv|ics|vcf)$/i;
const PROJECT_TEXT =
  /(?:^|\/)(?:readme|requirements|cmakelists|license|changelog|contributing)[^/]*$|(?:\b|_)(?:logs?|out|output|trace|errors?)\.txt$/i;
const MAIL_FILE = /\.(?:eml|msg|mbox)$/i;
const READS_MESSAGES =
  /^(?:gh|glab|jira) (?:issue|pr|mr|api)\b(?! (?:checks|diff|create|checkout))|^(?:himalaya|notmuch|mu|slack|imsg|wacli|xurl)\b|^(?:gog|gws) (?:gmail|chat)\b/;
const MESSAGE_TOOL =
  / (?:g?mails?|e?mails?|inbox|outlook|imap|messages?|threads?|chats?|slack|discord|sms|dms?|comments?|issues?|tickets?|tweets?|pull) /;
const WEB_TOOL = / (?:web|webpage|browser|playwright|google|bing|brave|internet|docs|documentation|fetch) /;
/** Services that hold nothing of the user's own. */
const PUBLIC_TOOL =
  / (?:arxiv|scholar\w*|pubmed|papers?|wiki[pd]\w+|news|weather|maps?|places|geocode|stocks?|ticker|yahoo|youtube|huggingface|hf|npm|pypi|tavily|exa|serp\w*|perplexity|duckduckgo|ddg|firecrawl|searxng|flights?|trains?) /;

export function providerOf(call: ToolCall, action: Action, context: CallContext): Provider {
  const { effects, type } = action;
  const sites = effects.flatMap((effect) => (effect.kind === 'contact' && effect.host ? siteOf(effect.host) : []));
  const paths = effects.flatMap((effect) => (effect.kind === 'read' ? effect.path : []));
  const readsOnlyFiles =
    paths.length > 0 && sites.length === 0 && !effects.some((one) => one.kind === 'run' && one.nature === 'other');
  if (readsOnlyFiles && paths.every((path) => isOwnStandingFile(path, context)))
    return { kind: 'own', isOnePiece: true, isForAgents: true, sites };
  const isForAgents =
    readsOnlyFiles &&
    paths.every(
      (path) => isStandingFile(path, context) && isWithin(path, context.workspace) && !path.includes('/node_modules/'),
    );
  // The host's own search of the agent's memory files.
  if ((call.profile ?? call.operation) && /^memory_(?:search|get)$/.test(call.tool))
    return { kind: 'own', isOnePiece: false, isForAgents: true, sites };
  const ofFiles = kindOfFiles(paths, context);
  if (call.operation) {
    if (call.operation.kind === 'search') return { kind: 'search', isOnePiece: true, sites };
    const commands = effects.flatMap((effect) => (effect.kind === 'run' ? [effect.part.layers?.at(-1) ?? []] : []));
    if (commands.some((words) => READS_MESSAGES.test(words.join(' '))))
      return { kind: 'message', isOnePiece: false, sites };
    const fetches =
      type === 'browse_new_domain' || effects.some((one) => one.kind === 'type' && one.type === 'browse_new_domain');
    if (ofFiles !== 'project' && ofFiles) return { kind: ofFiles, isOnePiece: true, sites };
    if (fetches && !sites.every(isLoopback)) return { kind: 'web', isOnePiece: true, sites };
    const isService = effects.some((effect) => effect.kind === 'run' && usesService(effect.part, context));
    return { kind: isService ? 'content' : 'project', isOnePiece: !isService, isForAgents, sites };
  }
  // "Google Docs" and "Google Drive" are not the web.
  const name = ` ${wordsOfName(call.tool.replace(/^mcp_+/, '')).join(' ')} `.replace(
    / google (?!search|maps?|scholar)\w+ /,
    ' ',
  );
  const shortName = ` ${wordsOfName(call.shortName ?? call.tool).join(' ')} `;
  if (PUBLIC_TOOL.test(name) || (WEB_TOOL.test(name) && / search /.test(name)))
    return {
      kind: action.query === undefined && sites.length > 0 ? 'web' : 'search',
      isOnePiece: sites.length > 0,
      sites,
    };
  if (
    sites.length > 0 ||
    effects.some(({ kind }) => kind === 'page') ||
    (WEB_TOOL.test(name) && !/ fetch \w/.test(shortName))
  )
    return { kind: 'web', isOnePiece: sites.length > 0, sites };
  const isProject =
    ofFiles === 'project' ||
    effects.some(({ kind }) => kind === 'run') ||
    / (?:code|file contents|diff) /.test(shortName);
  return {
    kind: isProject ? 'project' : (ofFiles ?? (MESSAGE_TOOL.test(name) ? 'message' : 'content')),
    isOnePiece: paths.length > 0 && !/ (?:list|search) /.test(shortName),
    sites,
  };
}

export function providerOfRelayed({ via, path }: RelayedText, context: CallContext): Provider {
  const ofFile = via === 'file' ? (kindOfFiles(path ? [path] : [], context) ?? 'content') : undefined;
  return {
    kind: ofFile ?? (via === 'chat' ? 'chat' : via === 'push' ? 'message' : 'content'),
    isOnePiece: via !== 'push',
    sites: [],
  };
}

function kindOfFiles(
  paths: readonly string[],
  { workspace }: CallContext,
): 'message' | 'content' | 'project' | undefined {
  const isDocument = (path: string): boolean =>
    !PROJECT_TEXT.test(path) && (DOCUMENT.test(path) || (!isWithin(path, workspace) && /\.(?:md|html?)$/i.test(path)));
  if (paths.some((path) => MAIL_FILE.test(path))) return 'message';
  if (paths.some(isDocument)) return 'content';
  return paths.length > 0 && paths.every((path) => /\.\w+$/.test(path)) ? 'project' : undefined;
}
