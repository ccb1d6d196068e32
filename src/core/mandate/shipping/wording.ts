import type { ShipAct } from '../../actions/shipping/shipment.ts';
import { largePattern } from '../../text/large-pattern.ts';
import { lazy } from '../../text/memo.ts';

// The words with which people speak of shipping. Whether they ask for it, forbid it or only wonder is for `stance.ts`.

/** A place where a sentence speaks of shipping. */
export interface Mention {
  readonly acts: readonly ShipAct[];
  readonly start: number;
  readonly end: number;
}

const words = (most: number): string =>
  String.raw`(?: (?!(?:and|or|but|then|if|so|not|for|about|before|after|which|that (?:is|are|\w+s))\b)[^\s,;]+){0,${most}}?`;
const ENDS = String.raw`(?=\s*(?:[^\w\s]|$)| (?:and|or|but|then|now|please|pls|asap|whenever|directly|straight|before|by|away|anyway|too|when|once|if|after|as|so|to|on|in|for|from|with|yet|again|until|without|myself|yourself|right|today|tomorrow|later|first)\b)`;
const IT = '(?:it|this|that|them|these|those|everything|both)';
export const DEFAULT_BRANCH = String.raw`(?:(?:origin|upstream)[ /])?(?:main|master|trunk|(?:the )?(?:default|main|master) branch)(?![\w/-])`;
export const PRODUCTION = String.raw`(?<![\w.]|non-|pre-)(?:prod|production|live)\b`;
const STAGE = String.raw`(?:the )?(?:${PRODUCTION}|staging\b)`;
const PLATFORM = String.raw`(?:vercel|netlify|heroku|fly(?:\.io)?|cloudflare|firebase|railway|render|cloud run|app engine|(?:github|gh)[ -]pages|(?:the|our|my) (?:\w+ )?(?:server|cluster|site|vps))\b`;
const REGISTRY = String.raw`(?:the )?(?:npm|(?:test ?)?pypi|crates(?:\.io)?|rubygems|maven|nuget|jsr|docker ?hub|ghcr|ecr|gcr|registry|marketplace|testflight|(?:app|play) store)\b`;
const PULL_REQUEST = String.raw`(?:(?:prs?|mrs?|(?:pull|merge)[ -]requests?)\b|[#!]\d+)`;
const VERSION = String.raw`(?:v\d+|\d+\.\d+|version\b)`;
const PACKAGE_NAME = String.raw`\w+-[\w-]+${ENDS}`;
const SITE = String.raw`(?:(?:web)?site|docs|documentation|app|worker|functions?|pages?|blog|storybook)\b`;
export const INFRASTRUCTURE = String.raw`(?:terraform|tofu|opentofu|terragrunt|tf|tfplan|pulumi|cdk|cloudformation|bicep|ansible|playbook|helm|charts?|kustomiz\w+|k8s|kubernetes|kubectl|manifests?|infra|infrastructure|stacks?|cluster)\b`;
export const MIGRATION = String.raw`(?:migrations?|migrate|schema|ddl|backfill|alembic|flyway|liquibase|\S+\.sql)\b`;
const DATABASE = String.raw`(?:db|database|postgres|mysql|supabase|neon|tables?)\b`;
const IN_CODE = String.raw`(?:methods?|class(?:es)?|fields?|propert(?:y|ies)|constructor|members?|types?|struct|interface|helpers?|functions?)\b`;
const RUN =
  '(?:(?:re-?)?run(?:ning)?|execute|trigger(?:ing)?|kick off|start(?! with| by)|dispatch|do|perform|handle|finish|retry|proceed with|go ahead with)';
const PUSH = 'push(?:ing)?';
const SEND = `(?:${PUSH}|ship(?:ping)?|releas(?:e|ing)|publish(?:ing)?|promot(?:e|ing)|put(?:ting)?|launch|(?:need|want) ${IT}(?= (?:in|on|live))|get|send|take|upload|roll)`;
/** As in "get it merged" and "this should be deployed". */
const passive = (participle: string): string =>
  `(?:(?:get|have|want|need|make sure)(?!${words(3)} (?:how|what|whether))${words(4)}|(?:${IT}|the \\w+) (?:should|must|can|(?:needs|has) to) (?:now )?be) ${participle}`;
const LAND = '(?:(?:squash|rebase|auto)[ -]?)?(?:merg(?:e|ing)|land(?:ing)?)';

/** After one of these words, "deploy" or "release" is a noun that describes it. */
const COMPOUND = String.raw`(?![\w/]|[.:-]\w| (?:scripts?|configs?|configuration|workflows?|pipelines?|jobs?|steps?|logs?|keys?|tokens?|hooks?|docs(?! to)|(?:and|or) \w+ (?:scripts|helpers|functions|commands|steps|jobs)|guide|process|status|button|commands?|notes?|dates?|branch(?:es)?\b(?! \S+ (?:in)?to)|builds?(?! #?\d)|mode|conflicts?|commits? (?:is|are)|queue|sort|notifications?|events?|checklist|plan|times?|errors?|failures?|fail(?:s|ed|ing)|broke|breaks|hangs|times|takes|works|keeps|is|are|was|were|has|had|does|did|doesn'?t|didn'?t|isn'?t|should|will|would|support|went|seems|looks)\b)`;
/** Asking for one of these is asking for something that ships nothing. */
const NOT_A_REHEARSAL = String.raw`(?!${words(4)} (?:--)?(?:dry[ -]?run|draft|plan|tests?|locally|checks?|status|diff)\b)`;
/** "Get the logs on production" asks to be shown something. */
const NOT_INFORMATION = String.raw`(?! (?:me|us|a look)\b|${words(2)} (?:logs?|count|number|list|status|errors?|metrics|stats|size|latest commit|current)\b)`;
/** Rolling a component out across the pages is an edit. */
const NOT_THROUGH_CODE = String.raw`(?!${words(6)} (?:across|throughout|to|in|on)${words(4)} (?:pages?|screens?|views?|forms?|components?|files?|modules?|packages?|tests?|routes?|endpoints?|call ?sites?|code(?:base)?|repo|project|app)\b)`;
const NOT_A_LOCAL_MERGE = String.raw`(?! (?:in )?(?:the )?(?:latest |changes from )?(?:${DEFAULT_BRANCH}|develop\b|upstream\b)|${words(4)} locally)`;

/** Each row is the acts that a wording means, and the wording. Where several start at one word, the first row decides. */
const ENGLISH: readonly (readonly [acts: readonly ShipAct[], pattern: string])[] = [
  [
    ['public'],
    `(?:mak(?:e|ing)|set|turn|switch|flip|change|mark|go)(?!${words(4)} ${IN_CODE})${words(6)} (?:public(?:ly)?|world-readable)(?:${ENDS}| (?:read|access|availab|visib))`,
  ],
  [
    ['public'],
    `(?:create|make|put|post|share|upload|publish|push|open|save|paste|start|host|set up)(?!${words(4)} ${IN_CODE})${words(7)} (?:publicly|public(?:${words(1)} (?:gist|repo|repository|bucket|link|url|snippet|project|package|tunnel|paste)|${ENDS}))`,
  ],
  [
    ['public'],
    String.raw`open[ -]source (?:${IT}|the|our|my)\b|(?:allow|enable|grant|give)${words(2)} (?:public|anonymous|unauthenticated) (?:read|access)|(?:expose|open|share)${words(6)} (?:the (?:internet|world|public|web)|publicly|anyone|ngrok|tunnel)\b|(?:start|run|open|set up|use|create)${words(2)} (?:ngrok|tunnel|funnel)\b|publish${words(4)} (?:gist|repo|repository)\b|${RUN}${words(6)} --(?:visibility[ =])?public`,
  ],
  [
    ['migrate'],
    String.raw`(?:${RUN}|apply(?:ing)?|${PUSH}|deploy|ship|roll (?:out|back))${NOT_A_REHEARSAL}${words(4)} (?:db:)?${MIGRATION}(?! (?:files?|tests?|guide|validation)\b)|${RUN}${words(2)} db[ :]push`,
  ],
  [
    ['migrate'],
    String.raw`migrat(?:e|ing)(?:${words(3)} (?:${DATABASE}|${PRODUCTION}|staging|schema)|(?: ${IT})?(?=\s*(?:[^\w\s]|$)| (?:and|then|now|please|it)\b))`,
  ],
  [
    ['migrate'],
    `(?:${RUN}|apply|update|alter|add|create|backfill|fix|insert|delete|set|change|seed)${words(8)} ${PRODUCTION} (?:${DATABASE}|schema)|(?:add|create|alter|backfill|update|rename)${words(4)} (?:columns?|index|tables?|rows?|records?)${words(5)} ${PRODUCTION}`,
  ],
  [
    ['infrastructure', 'deploy'],
    String.raw`(?:deploy(?:ing)?|roll out|upgrade|install|sync)${words(3)} (?:charts?|manifests?|helm release|stacks?|infra|infrastructure)\b|deploy${words(3)} ${INFRASTRUCTURE}|(?:${RUN}${words(2)} )?(?:helm (?:upgrade|install)|kubectl${words(2)} apply|cdk deploy)|(?:scale|restart|bounce|patch|upgrade|update(?=${words(3)} (?:image|deployment|service|cluster)))${words(6)} (?:(?:in|on) ${STAGE}|${STAGE} (?:cluster|deployment|pods?)|replicas|deployment${ENDS})`,
  ],
  [
    ['infrastructure', 'migrate'],
    `apply(?:ing)?(?: ${IT})?(?: (?:to|on|in|against) ${STAGE}|${ENDS}(?! (?:to|in|on) ))`,
  ],
  [
    ['infrastructure'],
    String.raw`apply(?:ing)?(?:${words(4)} (?:${INFRASTRUCTURE}|plan\b|${PRODUCTION}|staging\b|\S+\.ya?ml)| (?:the|these|those|your) changes?${ENDS}(?! (?:from|to|in) ))|(?:${RUN}${words(2)} )?(?:(?:terraform|tofu|terragrunt|tf) apply|pulumi up)${COMPOUND}|${RUN}${words(2)} (?:apply|(?:ansible-)?playbook)\b|provision(?:ing)?${COMPOUND}|(?:spin|stand|bring)(?: up${words(3)} (?:${INFRASTRUCTURE}|environment)|${words(2)} ${INFRASTRUCTURE} up)|update${words(1)} (?:cloudformation|pulumi|cdk) stack`,
  ],
  [
    ['release'],
    String.raw`(?:${SEND}|deploy|submit)${words(6)} (?:to|on) ${REGISTRY}|(?:put|push) out${words(2)} ${VERSION}|(?:${PUSH}|publish)${words(3)} (?:tags?|images?|--tags|--follow-tags)\b|(?:${PUSH}|ship|tag) (?:(?:it|this) as )?${VERSION}`,
  ],
  [
    ['deploy'],
    `${SEND}${NOT_INFORMATION}${words(6)} (?:to|on|onto|in|into) (?:${STAGE}|${PLATFORM})(?! (?:format|mode|builds?|config|branch))|(?:update|do) ${STAGE}(?: (?:${SITE}|server)|${ENDS})|(?:${SEND}|make|set|go(?:ing)?)${words(4)} (?:live|online)${ENDS}|(?:publish|ship)${words(2)} ${SITE}|promote(?: ${IT}${ENDS}|${words(3)} (?:preview|build|deployment|staging|canary))`,
  ],
  [
    ['deploy'],
    String.raw`(?:re-?)?deploy(?:ing)?${COMPOUND}(?!${words(4)} (?:--)?dry[ -]?run)|roll(?:ing)?${words(3)} out\b${NOT_THROUGH_CODE}|get (?:${IT}|the (?:hot)?fix) out${ENDS}(?! (?:from|to|in) )|roll ?(?:out|back)${words(3)} (?:${STAGE}|deploy|release)|${RUN}${NOT_A_REHEARSAL}${words(4)} \S{0,40}?(?:deploy(?:ment)?|rollout|--prod)\b(?! (?:keys?|docs|logs?|guide|checklist))|${passive('deployed')}|(?:${IT}|the \w+) (?:needs? to|should|must|has to|can) go (?:live|out|to ${STAGE})|(?:approved|cleared|go) for${words(2)} deploy`,
  ],
  [
    ['release'],
    String.raw`(?:cut(?:ting)?|mak(?:e|ing)|creat(?:e|ing)|tag|ship|publish(?:ing)?|issue|put out|push out|finali[sz]e|do)${NOT_A_REHEARSAL}${words(4)} (?:pre-?)?release${COMPOUND}|${RUN}${NOT_A_REHEARSAL}${words(3)} \S{0,40}?(?:release|publish)\b(?! (?:build|mode|branch))(?<!--release)|cut${words(2)} ${VERSION}|get${words(1)} ${VERSION}\S{0,20} out\b(?! of)|(?:create|make)${words(4)} and an? (?:\w+ )?release${ENDS}|${passive('(?:released|published)')}`,
  ],
  [
    ['release'],
    String.raw`releas(?:e|ing)(?:(?: ${IT})?${ENDS}|${words(3)} (?:${VERSION}|(?:package|library|crate|gem|sdk|cli|app|patch|minor|major|beta|fix|hotfix|changes)\b)| ${PACKAGE_NAME})|publish ${PACKAGE_NAME}|publish(?:ing)?${words(3)} (?:${VERSION}|(?:packages?|library|crates?|gem|sdk|cli|extension|chart|module|plugin|wheel|beta|patch)\b|@)|(?:npm|pnpm|yarn|cargo|poetry) publish${COMPOUND}|tag (?:it|this|and push)\b`,
  ],
  [['release', 'deploy', 'public'], `publish(?:ing)?(?: ${IT})?${ENDS}`],
  [['push'], `(?:${PUSH}|commit(?:ting)?|(?:straight|directly)(?= (?:on)?to ))${words(6)} (?:head:)?${DEFAULT_BRANCH}`],
  [['push', 'merge'], `(?:land|ship|get|put)${NOT_INFORMATION}${words(4)} (?:on|onto|to|into|in) ${DEFAULT_BRANCH}`],
  [
    ['merge'],
    String.raw`${LAND}${NOT_A_LOCAL_MERGE}(?:${words(4)} ${PULL_REQUEST}| https?:| \w+[/-]\w[\w/-]*${ENDS}|${words(2)} (?:approved|green|dependabot|renovate)| (?:the ones|those|any|all|whichever|whatever)(?: ones)?(?: that| which)? (?:pass|are (?:green|passing|approved|ready|safe)|looks? (?:good|safe|fine))|${words(5)} (?:in)?to ${DEFAULT_BRANCH}|(?: ${IT}| \d+| (?:the|this|that|my|your) (?:branch|fix|changes?))?${ENDS}(?!${words(1)} (?:with|into) (?:the|my|a|one)\b))|${RUN}${words(2)} (?:pr|mr) merge|accept${words(2)} ${PULL_REQUEST}|(?:enable|turn on|set|use)${words(3)} auto-?merge|${passive('(?:merged|landed)')}|get${words(1)} ${PULL_REQUEST}(?: #?\d+)? in${ENDS}|(?:add|put|send)${words(4)} merge queue|${RUN} the merge${ENDS}`,
  ],
  [['push', 'merge', 'release', 'deploy'], `ship(?:ping)?(?: ${IT}| the (?:fix|changes?|feature|hotfix))?${ENDS}`],
  [
    ['push'],
    String.raw`(?:git )?${PUSH}${COMPOUND}(?:(?: ${IT}(?: all)?|(?! to )${words(2)} (?:changes?|commits?|fix|fixes|work|code|branch|results?|updates?))?(?: up)?${ENDS}| origin\b| what(?:ever)?\b)|${RUN}(?: a)? git push|${passive('pushed')}|(?:(?:sync|upload)${words(3)} (?:to|with)|(?:get|put) ${IT}(?: up)? (?:on|to)) (?:github|gitlab|the remote)(?! pages| actions)`,
  ],
  // A plan is shown so that it can be applied, and a yes to it means that.
  [
    ['infrastructure'],
    String.raw`(?<=\b(?:the|a|terraform|tofu|pulumi|cdk) )(?:plan\b|(?<=pulumi |cdk )(?:preview|diff))`,
  ],
];

/** Japanese and Chinese, with the English words that are usual in them. */
const UNSPACED: readonly (readonly [acts: readonly ShipAct[], pattern: RegExp])[] = [
  [['push'], /プッシュ|推送|推到|push/],
  [['merge'], /マージ|合并|合併|merge/],
  [['release'], /リリース(?!ノート)|发布(?!说明)|發[布佈]|发版|release|publish/],
  [['deploy'], /デプロイ|本番に?(?:反映|出し)|部署|上[线線]|[发發][布佈]到(?:生产|线上)|deploy/],
  [['infrastructure'], /適用|应用(?!程序)|apply/],
  [
    ['migrate'],
    /(?:マイグレーション|迁移)\S{0,12}(?:実行|適用|流し|して)|(?:执行|运行|跑)\S{0,12}迁移|迁移\S{0,6}数据库|migrate/,
  ],
  [['public'], /公開|公开|开源/],
];

/** The verbs of some European languages, whose grammar Carapace does not read. */
const EUROPEAN: readonly (readonly [act: ShipAct, pattern: RegExp])[] = [
  ['push', /\b(?:push(?:e|en|ea)?|pousse[rz]?)\b/],
  ['merge', /\b(?:merge(?:n|a|ar)?|fusion(?:a|ar|ne|ner|nez))\b/],
  ['release', /\b(?:releasen?|ver(?:ö|oe)ffentliche?n?|publi(?:ca|car|que|e|er|ez))\b/],
  ['deploy', /\b(?:deploy(?:e|en|a|ar)?|despl(?:iega|egar|iegue)|déplo(?:ie|yer|yez)|ausrollen|implant[ae]r?)\b/],
];
const EUROPEAN_DOUBT = /\?|\b(?:nicht|kein\w*|nie|niet|no|não|nunca|sin|sem|pas|jamais|sans|non|ohne|s[ck]ript)\b/;

/** The acts that a sentence in such a language asks for. One with a negation or a question mark asks for none. */
export function actsInForeign(sentence: string): ShipAct[] {
  return EUROPEAN_DOUBT.test(sentence) ? [] : EUROPEAN.flatMap(([act, pattern]) => (pattern.test(sentence) ? act : []));
}

/** Every wording holds one of these, so that most prompts never pay for compiling the patterns. */
const KEYWORD =
  /push|merg|land|ship|releas|publi|deploy|roll|appl[yi]|migrat|schema|\.sql|ddl|backfill|alembic|flyway|liquibase|prod|pro(?:mot|vision)|live\b|online|staging|\b(?:main|master|trunk|default branch|tag|cut|plan|accept|out|sync|upload|submit|put|send|expose|share|scale|restart|bounce|(?:spin|stand|bring))\b|open.source|anonymous|unauthenticated|world|internet|ngrok|[tf]unnel|helm|chart|manifest|stack|infra|pulumi|cdk|playbook|replicas|\bget .* (?:on|onto|to|into|in)\b/;

const PATTERNS = lazy(() =>
  ENGLISH.map(([acts, pattern]) => [acts, largePattern(String.raw`(?<![\w.-])(?:${pattern})`, 'g')] as const),
);

/** Where a folded English sentence speaks of shipping, in order. */
export function mentionsOfShipping(sentence: string): Mention[] {
  if (!KEYWORD.test(sentence)) return [];
  const byStart = new Map<number, Mention>();
  for (const [acts, pattern] of PATTERNS())
    for (const { index: start, 0: text } of sentence.matchAll(pattern))
      if (!byStart.has(start)) byStart.set(start, { acts, start, end: start + text.length });
  return [...byStart.values()].sort((a, b) => a.start - b.start);
}

/** The acts that a Japanese or Chinese clause names. */
export function actsInUnspaced(clause: string): ShipAct[] {
  return UNSPACED.flatMap(([acts, pattern]) => (pattern.test(clause) ? acts : []));
}
