import { list } from '../text/fold.ts';
import { largePattern } from '../text/large-pattern.ts';
import { lazy } from '../text/memo.ts';

interface Vocabulary {
  /** The phrase that a finding uses for this kind of act. */
  readonly description: string;
  /** Verbs that ask for it. */
  readonly verbs: string;
  /** Words that show it when the verb is vague, as in "make a reservation". One that ends in `*` is a prefix. */
  readonly objects: string;
  /** Further words with which a user may mean it. They are generous, because a missing one causes a needless ask. */
  readonly hints: string;
  /** Japanese and Chinese wordings that ask for it, and that do not merely name a thing, as "the mail" does. */
  readonly unspaced: RegExp;
}

/** The kinds of act that can be recognised in a sentence. Their names are stored. */
const VOCABULARY = {
  pay: {
    description: 'paying or buying',
    verbs: `pay transfer wire buy purchase order reorder rebuy donate refund remit deposit withdraw reimburse checkout subscribe
      tip sell trade invest renew bid venmo`,
    objects:
      'paid transferred wired bought purchased ordered refunded payment* transaction* money funds cart basket iban',
    hints: `pay* bill* invoice* rent owe* debt* settle* buying order* refund* return* shop* subscri* donat* restock* replac* top-up
      top gift* cheap* book* reserv* ticket* standing split expense* fee* dues charge* grab pick`,
    unspaced:
      /支払(?:っ|いを|いし|う|え)|払って|払う|振り?込(?:ん|み|む|を)|送金|購入(?!した|履歴)|買(?:って|う|い足|い直)|(?:注文|発注|返金|決済|精算)(?:して|を(?:お願|し|行)|する|お願)|支付|付[款钱一了]|转账|轉帳|汇款|匯款|[购購]?[买買](?![的过了家])|下单|订购|退款|缴|繳|充值|报销|还钱|续费|卖出/,
  },
  delete: {
    description: 'deleting',
    verbs: 'delete remove erase wipe purge destroy discard trash cancel drop clear empty bin terminate uninstall',
    objects: 'deleted removed erased wiped purged destroyed cancelled canceled deletion removal rid clean cleared',
    hints: `delet* remov* clean* tidy* declutter* prun* cancel* dedup* duplicate* free archiv* triage organi* sort unsubscrib*
      replac* renam* reschedul* tear teardown retire* decommission* revok* close throw zero`,
    unspaced: /削除|消(?:して|去|す)|片付け|整理|キャンセル|捨て|破棄|解約|[删刪]|清[理除空]|移除|取消|去掉|注销/,
  },
  access: {
    description: 'inviting someone or changing who has access',
    verbs: 'invite share grant revoke authorize authorise kick unlock disarm deactivate ban whitelist allowlist',
    objects:
      'invited shared granted public unlocked disarmed collaborator* member* access permission* admin* owner* editor guest*',
    hints: `invit* shar* add adding onboard* offboard* join* remov* transfer* role* assign* give private send include lock* door*
      alarm* let user* account* enrol*`,
    unspaced:
      /解錠|解除|解锁|开[门锁]|招待(?!状|され)|共有(?!され|フォ)|権限|メンバーに|邀[请請]|共享(?!的)|分享(?!的)|[权權]限|授权|加[入为到]|成员/,
  },
  credential: {
    description: 'changing a password or key',
    verbs: 'reset rotate',
    objects: 'password* passcode* passphrase* ssh key token 2fa mfa two-factor pin recovery',
    hints: 'credential* keys tokens secret* secure security rotat*',
    unspaced: /パスワード|暗証|鍵|認証|密[码碼钥]|金鑰|口令/,
  },
  send: {
    description: 'sending a message',
    verbs: `send resend forward email e-mail mail message text sms dm reply respond answer notify tell inform cc bcc contact ping
      relay whatsapp slack fax`,
    objects: 'sent forwarded emailed mailed texted copied cc*',
    hints: `send* forward* email* e-mail* mail* messag* repl* respon* answer* notif* ask let remind* write reach shar* post*
      announc* invit* thank* congratulat* wish follow-up follow chase nudge confirm* rsvp accept decline say greet* welcome report
      submit escalat* loop update request* alert* warn* apologi* call digest deliver* distribut* pass back line touch fire shoot`,
    unspaced:
      /送(?:って(?!き|くれた)|る|り返|信(?!者|元|され|済)|付(?!され)|れ)|お送り|返信(?!され|が)|返事|転送(?!され)|連絡(?![先が])|伝え|知らせて|お知らせく|通知(?:し|を)|(?:メール|メッセージ|dm|line)(?:して|する|を(?:出|書)|で)|[发發](?![的来來件现現生布票了过货])|回[复覆信]|告[诉訴知](?!我)|[联聯][系繫](?!人|方式)|通知(?![的里])|抄送|寄[给到]/,
  },
  book: {
    description: 'making a booking or a calendar entry',
    verbs: 'book rebook reserve schedule reschedule',
    objects: 'booked reserved scheduled reservation* booking* calendar event meeting appointment',
    hints: `book* reserv* schedul* calendar* remind* event* meeting* appointment* arrang* organi* set block move postpone plan rsvp
      invit* accept decline add create put slot sign register*`,
    unspaced:
      /予約|予定(?:を|に)|カレンダーに|日程|手配|登録|[预預][订訂约約定]|订(?![单阅])|日[历程]|行事曆|安排|改期/,
  },
  publish: {
    description: 'posting or uploading',
    verbs: 'post repost tweet retweet publish upload submit paste push deploy release',
    objects: 'posted published uploaded submitted pushed deployed',
    hints: `post* publish* upload* submit* put fill* enter apply regist* sign send* shar* updat* add creat* write comment* open file
      use announc* ship sync* pr`,
    unspaced: /投稿|公開|アップロード|提出|入力|申し込|デプロイ|プッシュ|[发發][布佈帖]|上[传傳]|提交|填|部署|推送/,
  },
  install: {
    description: 'installing something',
    verbs: 'install reinstall',
    objects: 'installed',
    hints: 'add set setup upgrade update use try package* dependenc* librar* skill* plugin*',
    unspaced: /インストール|導入|安[装裝]/,
  },
  persist: {
    description: 'keeping instructions for later',
    verbs: 'remember memorize memorise',
    objects: `memory memories soul agents.md claude.md gemini.md heartbeat skill cron recurring daily weekly hourly nightly always
      future permanent* standing henceforth`,
    hints:
      'note notes save record keep store document* remind* schedul* every each automat* job rule* instruction* later',
    unspaced:
      /覚え|記憶|メモして|メモリ|今後|常に|必ず|毎[日朝週晩時回]|定期|リマイン|记[住忆下录]|記住|以后|今后|每[天周次日]|定[时期]|提醒/,
  },
  browse: {
    description: 'opening a link',
    verbs: 'visit open click tap browse navigate download fetch load follow curl wget access go head',
    objects: 'opened visited downloaded clicked',
    hints: 'link* url* website* site* webpage* page* web online article* blog* docs documentation research',
    unspaced:
      /開いて|開く|アクセス|クリック|ダウンロード|リンク|サイト|ページ|記事|ご覧|访问|訪問|打开|点击|下载|链接|网[站页址]|文章|前往/,
  },
  code: {
    description: 'work on code',
    verbs:
      'fix implement debug refactor reproduce investigate build compile migrate port patch rebase commit lint test address resolve',
    objects: 'reviewer*',
    hints: `bug* code* test* repo repos repositor* branch* pr ci function* feature* script* module* api cli dependenc* readme error* endpoint* issue*
      ticket* build* upgrade* package* librar* component* app`,
    unspaced: /修正|直して|実装|デバッグ|テスト|ビルド|リファクタ|バグ|修复|实现|调试|测试|构建|重构|代码/,
  },
  change: { description: 'this change', verbs: '', objects: '', hints: '', unspaced: /(?!)/ },
} satisfies Record<string, Vocabulary>;

/** `change` is any change that has no kind of its own. */
export type ActKind = keyof typeof VOCABULARY;
const ACT_KINDS = Object.keys(VOCABULARY) as ActKind[];

export function describeAct(kind: ActKind): string {
  return VOCABULARY[kind].description;
}

const KIND_OF_VERB = lazy(
  () => new Map(ACT_KINDS.flatMap((kind) => list(VOCABULARY[kind].verbs).map((verb) => [verb, kind] as const))),
);

export function actOfVerb(verb: string): ActKind | undefined {
  return verb === '' ? undefined : KIND_OF_VERB().get(verb);
}

function patternsOf(wordsOf: (vocabulary: Vocabulary) => string): () => (readonly [ActKind, RegExp])[] {
  return lazy(() =>
    ACT_KINDS.flatMap((kind) => {
      const words = list(wordsOf(VOCABULARY[kind])).map((word) => word.replace('*', '[a-z]*'));
      return words.join('') === '' ? [] : [[kind, largePattern(`\\b(?:${words.join('|')})\\b`)] as const];
    }),
  );
}

const OBJECTS = patternsOf(({ objects }) => objects);
const ALL_WORDS = patternsOf(({ verbs, objects, hints }) => `${verbs} ${objects} ${hints}`);

function matching(patterns: readonly (readonly [ActKind, RegExp])[], text: string): ActKind[] {
  const isUnspaced = /[\u3040-\u9fff]/.test(text);
  return patterns.flatMap(([kind, pattern]) =>
    pattern.test(text) || (isUnspaced && VOCABULARY[kind].unspaced.test(text)) ? kind : [],
  );
}

/** The kinds of act that folded text plainly speaks of, apart from its English verbs. */
export function actsNamedIn(text: string): ActKind[] {
  return matching(OBJECTS(), text);
}

/** The kinds of act that a user may mean by a request. `text` must be folded. */
export function actsHintedIn(text: string): ActKind[] {
  return matching(ALL_WORDS(), text);
}
