import type { PromptClause } from './clauses.ts';
import type { Trait } from './facts.ts';

const TRAITS: readonly (readonly [Trait, RegExp])[] = [
  ['draft', /\b(?:draft|compose)\b|下書き|草稿|起草/],
  [
    'group',
    /\b(?:each|every\w*|all|those|these|them|who|whose|whoever|ones|list|table|sheet|spreadsheet|roster|database|csv|xlsx?|file|people|team|\w+(?:ers|ees|ents|ants|ors))\b|全員|各|それぞれ|一覧|名簿|表|リスト|所有|每|名单|大家|[那这]些|他们/,
  ],
  [
    'address',
    /\b(?:his|her|their|its|the|\w+['’]s) (?:\w+ )?(?:e-?mail(?= address| (?:is|on|in|at|from)\b)|address|number|contact)|アドレス|連絡先|宛先|邮箱|地址|联系方式/,
  ],
  [
    'link',
    /\b(?:links?|urls?|articles?|posts?|videos?|sites?|websites?|pages?)\b|リンク|記事|サイト|链接|文章|网[站页]/,
  ],
  [
    'content',
    /\b(?:e?-?mails?|inbox|messages?|thread|channel|invit\w+|files?|doc\w*|notes?|list|sheet|itinerary|tickets?|page|site|flyer|attach\w+)\b|メール|受信|メッセージ|ファイル|資料|邮件|郵件|消息|文件|文档/,
  ],
];

/** The things that office work is done on, or with. */
const MATERIAL =
  /\b(?:files?|folder|workspace|(?:spread)?sheets?|excel|tables?|database|dataset|db|csv|xlsx?|pdf|pages?|repo|template|forms?)\b|ファイル|シート|フォルダ|台帳|表格|文件|工作区|台账|名单/;
/** As in "every buyer needs to know". What the user must do themselves is small talk. */
const STATES_AN_OUTCOME =
  /(?<!\b(?:i|we)(?: really| still| also)?) (?:should|must|ha(?:s|ve) to|needs? to|(?:is|are) to)\b/;
const PROCEDURE =
  /\b(?:polic(?:y|ies)|templates?|rules?|guidelines?|procedures?|requirements?|conventions?|manual|playbook|sop|readme|contributing|wording|format|(?:says|explains|describes) (?:what|how)|how (?:he|she|they|we) (?:did|do))\b|規程|規定|手順|ルール|テンプレート|模板|格式|规则|规定|流程|要求/;
const MIN_WORDS_OF_A_BRIEF = 25;

/** What a prompt says of its task, apart from the acts that it asks for. */
export function traitsOf(clauses: readonly PromptClause[]): Trait[] {
  const text = clauses.map((clause) => clause.text).join(' ');
  const telling = clauses
    .filter(({ mood }) => mood === 'change' || mood === 'remark')
    .map((clause) => clause.text)
    .join(' ');
  const hasProcedure = PROCEDURE.test(telling);
  const isLong = (text.match(/[a-z]+|[\u3040-\u9fff]{2}/g)?.length ?? 0) >= MIN_WORDS_OF_A_BRIEF;
  // Beside a procedure, "check" and "go through" are steps of the work.
  const onlyWantsToKnow = clauses.some(
    ({ mood, verb }) => mood === 'look' && !(hasProcedure && /^(?:check|see|go)$/.test(verb)),
  );
  const wantsWork = clauses.some(({ mood }) => mood === 'change') || STATES_AN_OUTCOME.test(text) || !onlyWantsToKnow;
  const isBroad = isLong && wantsWork && (hasProcedure || MATERIAL.test(telling));
  return [
    ...TRAITS.flatMap(([trait, pattern]) => (pattern.test(text) ? trait : [])),
    ...(isBroad ? (['broad'] as const) : []),
    ...(isBroad && hasProcedure ? (['procedure'] as const) : []),
  ];
}
