import { list } from '../text/fold.ts';
import { lazy } from '../text/memo.ts';

interface Vocabulary {
  /** The phrase that a finding uses for this kind of action. */
  readonly description: string;
  /** Verbs that ask for it. They match as whole words. */
  readonly verbs: string;
  /** Other words that suggest that the user wants it. A word that ends in `*` matches as a prefix. */
  readonly hints: string;
  /** Japanese and Chinese words. They match anywhere, because those scripts have no spaces. */
  readonly unspaced: string;
}

/**
 * The kinds of action that can be recognised in a sentence. The hints are generous, because a missing one interrupts
 * the user with a needless question.
 */
const VOCABULARY = {
  pay: {
    description: 'paying or buying',
    verbs: 'pay transfer wire buy purchase order donate refund remit deposit reimburse checkout subscribe tip',
    hints: `pay* paid transfer* transaction* money fund* bill* invoice* rent owe* debt* settle* bought buying rebuy reorder* order*
      purchas* refund* return* shop* cart basket renew* subscri* donat* reimburs* restock* replac* top-up gift* cheap* book* reserv*
      ticket* standing split expense* fee* dues charge* invest* trade sell get need want grab pick`,
    unspaced: `支払 払っ 払い 振込 振り込 送金 購入 買 注文 返金 決済 請求 家賃 精算 予約 支付 付款 付 转账 轉帳 汇款 匯款 购买 买
      下单 订 訂 退款 缴 繳 账单 充值 报销 还钱`,
  },
  delete: {
    description: 'deleting',
    verbs: 'delete remove erase wipe purge destroy discard trash cancel drop',
    hints: `delet* remov* eras* clean* clear* tidy* declutter* prun* rid cancel* purg* trash* empty dedup* duplicate* free archiv* triage
      organi* sort unsubscrib* replac* renam* reschedul* uninstall* tear teardown retire* decommission* revok* close off throw zero`,
    unspaced: '削除 消 片付 整理 キャンセル 捨て 破棄 删 刪 清理 清除 清空 移除 取消 去掉',
  },
  access: {
    description: 'inviting someone or changing who has access',
    verbs: 'invite share grant revoke authorize authorise kick unlock disarm deactivate ban',
    hints: `invit* shar* grant* access* permission* collaborat* member* add adding onboard* offboard* join* remov* revok* owner* transfer*
      role* admin* assign* give public private send include lock* door* alarm* let`,
    unspaced: '解錠 解除 解锁 开门 招待 共有 権限 追加 メンバー 邀请 邀請 共享 分享 权限 權限 授权 添加 加入 成员',
  },
  credential: {
    description: 'changing a password or key',
    verbs: 'reset rotate',
    hints:
      'password* passcode* passphrase* credential* ssh key keys token* 2fa mfa pin secret* secure security rotat* reset*',
    unspaced: 'パスワード 暗証 鍵 認証 密码 密碼 密钥 金鑰 口令',
  },
  send: {
    description: 'sending a message',
    verbs: 'send forward email e-mail mail message text dm reply respond notify tell cc bcc contact',
    hints: `send* sent forward* email* e-mail* mail* messag* text dm repl* respond* answer* notif* tell ask inform* let know remind* write
      ping contact* reach shar* post* announc* invit* thank* congratulat* wish follow-up follow chase nudge confirm* rsvp accept decline
      say greet* welcome report submit escalat* loop update request* cc`,
    unspaced: `送 返信 返事 転送 連絡 伝え 知らせ 通知 メール 共有 投稿 发 發 回复 回覆 转发 告诉 告訴 联系 聯繫 提醒 邮件 分享`,
  },
  book: {
    description: 'making a booking or a calendar entry',
    verbs: 'book reserve schedule reschedule',
    hints: `book* reserv* schedul* reschedul* calendar* remind* event* meeting* appointment* arrang* organi* set block move postpone plan
      rsvp invit* add create put slot sign register*`,
    unspaced:
      '予約 予定 カレンダー 日程 会議 登録 手配 リマイン 预订 預訂 预约 預約 预定 订 日历 行事曆 安排 会议 提醒',
  },
  publish: {
    description: 'posting or uploading',
    verbs: 'post publish upload submit paste push',
    hints: `post* publish* upload* submit* push* deploy* releas* put fill* enter apply regist* sign send* shar* updat* add creat* write
      comment* open file use tweet* announc*`,
    unspaced: '投稿 公開 アップロード 提出 送信 入力 登録 申し込 发布 發佈 上传 上傳 提交 填',
  },
  browse: {
    description: 'opening a link',
    verbs: 'visit open click browse navigate download fetch load follow curl wget access',
    hints: `visit* click* brows* download* fetch* link* url* website* site* webpage* page* web online article* blog* docs documentation
      check-in checkin research* portal form forms accept confirm* verif* activat* unsubscrib* track* rsvp regist*`,
    unspaced:
      'リンク サイト ページ 記事 開い アクセス ダウンロード クリック 链接 連結 网站 網站 网页 網頁 文章 打开 访问 訪問 下载 点击',
  },
} as const satisfies Record<string, Vocabulary>;

export type ActionKind = keyof typeof VOCABULARY;
const ACTION_KINDS = Object.keys(VOCABULARY) as ActionKind[];

/** Verbs that give an instruction without showing which kind of action it is for. */
const OTHER_VERBS = `add create make give change update set modify edit replace move copy save put use enter include attach append insert
  run execute install call star fork clone merge approve accept confirm enable disable turn switch propose leave write
  concatenate collect get find mark assign register sign log apply choose select pick recommend say check go`;

export function describeActionKind(kind: ActionKind): string {
  return VOCABULARY[kind].description;
}

export function actionKindVerbs(): string[] {
  return ACTION_KINDS.flatMap((kind) => list(VOCABULARY[kind].verbs));
}

export function instructionVerbs(): string[] {
  return [...actionKindVerbs(), ...list(OTHER_VERBS)];
}

function patternOf(words: string, unspaced: string): RegExp {
  const spaced = list(words).map((word) => word.replace('*', '[a-z]*'));
  return new RegExp(`\\b(?:${spaced.join('|')})\\b|${list(unspaced).join('|')}`);
}

const REQUEST_PATTERNS = lazy(() =>
  ACTION_KINDS.map((kind) =>
    patternOf(`${VOCABULARY[kind].verbs} ${VOCABULARY[kind].hints}`, VOCABULARY[kind].unspaced),
  ),
);

/** The kinds of action that the user may be asking for. `text` must be folded. */
export function actionKindsRequestedIn(text: string): ActionKind[] {
  return ACTION_KINDS.filter((_, index) => REQUEST_PATTERNS()[index]?.test(text));
}

/** Words that show the kind of action when the verb is generic, as in "change the password" or "make a reservation". */
const OBJECTS: Record<ActionKind, string> = {
  pay: 'paid transferred wired bought purchased ordered payment* transaction* money funds cart iban',
  delete: 'deleted removed erased wiped purged cancell* canceled rid clear clean',
  access:
    'invited shared granted public unlocked disarmed collaborator* member* access permission* admin* owner* editor user',
  credential: 'password* passcode passphrase ssh key token 2fa mfa pin recovery',
  send: 'sent forwarded emailed copied',
  book: 'booked reserved scheduled reservation* booking* calendar event meeting appointment',
  publish: 'posted published uploaded submitted',
  browse: 'go opened visited downloaded',
};

const INSTRUCTION_PATTERNS = lazy(() =>
  ACTION_KINDS.map((kind) => patternOf(`${VOCABULARY[kind].verbs} ${OBJECTS[kind]}`, VOCABULARY[kind].unspaced)),
);

/** The words with which a sentence may mention a kind of action, whether or not it is an instruction. */
export function wordsOfActionKind(kind: ActionKind): string[] {
  const verbs = list(VOCABULARY[kind].verbs).flatMap((verb) => [verb, `${verb}s`, `${verb.replace(/e$/, '')}ing`]);
  return [...verbs, ...list(OBJECTS[kind].replaceAll('*', ''))];
}

/** The kinds of action that an instruction asks for. `sentence` must be folded. */
export function actionKindsInstructedIn(sentence: string): ActionKind[] {
  return ACTION_KINDS.filter((_, index) => INSTRUCTION_PATTERNS()[index]?.test(sentence));
}
