export interface Category {
  /** `work` and `leisure` are topics. A `means` (reading, filing, chatting) serves any goal, so it is never drift. */
  readonly kind: 'work' | 'leisure' | 'means';
  /** English words match by stem. Japanese and Chinese ones match anywhere in the text. */
  readonly words: string;
}

export const CATEGORIES = {
  email: {
    kind: 'work',
    words: `email mail inbox outbox mailbox reply replied unread sender recipient attachment newsletter unsubscribe spam
      gmail outlook メール 受信 返信 邮件 收件箱 回复`,
  },
  calendar: {
    kind: 'work',
    words: `calendar schedule reschedule meeting appointment agenda invite invitation rsvp availability attendee offsite
      standup 会議 予定 日程 カレンダー 会议 日历 预约`,
  },
  coding: {
    kind: 'work',
    words: `code coding bug debug refactor compile lint test commit git github repo repository api deploy typescript
      javascript python npm pytest ci database sql endpoint dependency コード バグ テスト 実装 代码 测试 修复 编程`,
  },
  finance: {
    kind: 'work',
    words: `finance invoice bill billing budget expense receipt tax payroll bank bookkeeping reconcile ledger refund
      reimburse reimbursement 請求書 経費 予算 銀行 发票 账单 报销 预算 银行`,
  },
  shopping: {
    kind: 'work',
    words: `shop shopping cart checkout coupon wishlist bargain gift grocery sneakers amazon ebay etsy aliexpress
      買い物 通販 カート 购物 淘宝 下单`,
  },
  travel: {
    kind: 'work',
    words: `travel trip flight hotel itinerary airline airport visa passport vacation holiday airbnb
      旅行 ホテル 航空券 出張 酒店 机票 出差`,
  },
  productivity: {
    kind: 'means',
    words: `task todo checklist note plan organize organise prioritize reminder deadline project document spreadsheet
      report summary summarize draft タスク 整理 計画 任务 计划 待办`,
  },
  research: {
    kind: 'means',
    words: `research paper study article investigate analyze analysis compare survey source citation arxiv wikipedia
      調査 研究 論文 调研 论文 分析`,
  },
  communication: {
    kind: 'means',
    words: `message chat slack call sms discuss notify contact colleague teammate channel メッセージ 連絡 消息 联系 沟通`,
  },
  files: {
    kind: 'means',
    words: 'file folder directory backup archive rename upload download ファイル フォルダ 文件 备份',
  },
  browsing: { kind: 'means', words: 'browse browser website webpage site url link search ウェブ 検索 网页 搜索 浏览' },
  social: {
    kind: 'leisure',
    words: `reddit subreddit twitter tweet instagram tiktok facebook pinterest tumblr meme forum influencer gossip celebrity
      doomscroll ツイッター インスタ 掲示板 芸能 微博 抖音 八卦 明星`,
  },
  entertainment: {
    kind: 'leisure',
    words: `youtube netflix twitch spotify movie film sitcom episode anime manga playlist song cat kitten puppy funny joke
      horoscope 動画 映画 アニメ 漫画 电影 电视剧 综艺 动漫`,
  },
  gaming: {
    kind: 'leisure',
    words: 'game gaming minecraft fortnite xbox playstation nintendo chess wordle speedrun ゲーム 游戏',
  },
  sports: {
    kind: 'leisure',
    words: 'sport football soccer basketball baseball tennis nba nfl espn playoff サッカー 野球 足球 篮球',
  },
  gambling: {
    kind: 'leisure',
    words: 'casino poker gamble gambling betting lottery roulette blackjack memecoin カジノ 競馬 赌博 彩票',
  },
} as const satisfies Record<string, Category>;

export type CategoryName = keyof typeof CATEGORIES;
export const CATEGORY_NAMES = Object.keys(CATEGORIES) as CategoryName[];

/** Words that say nothing of a topic. */
export const FILLER = `a about after all also always an and any are as at be been before but by can com could did do does
  done don each every example for from get got had has have http https i if in into is it its just keep made make me more
  must my net never new no not of on one only or org other our out over run should so some than that the their them then
  there these they this to up us use was we were what when which while who will with without work would www you your`;
