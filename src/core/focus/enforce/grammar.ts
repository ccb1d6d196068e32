import type { RuleAction } from '../../text/rule-actions.ts';

export type Stance = 'ask' | 'block';

/**
 * How one language words a constraint. Every pattern must match the whole of its text, so a sentence with a word that
 * no pattern expects, such as an exception, is not understood.
 *
 * Before matching, each price is replaced by `§` and a number, so that its commas and dots split nothing.
 */
export interface Grammar {
  /** Takes out words that change no meaning. */
  tidy(sentence: string): string;
  /** What surrounds the deeds. The groups named `body` and `rest` together hold them. */
  readonly frames: readonly (readonly [RegExp, Stance])[];
  /** Where a sentence may divide into several, each with a frame of its own. */
  readonly betweenClauses: RegExp;
  readonly betweenDeeds: RegExp;
  /**
   * The groups are `who`, `site`, `path`, `sum` or `floor`, `day` or `perDay` (the sum is for a day), `least` (the sum itself is included), and
   * `what`, the verb's object. A deed with none of them is a bare verb.
   */
  readonly deeds: readonly (readonly [RegExp, RuleAction])[];
  /** Whether an item of a list is a noun that may be either a deed or the object of its neighbour's verb. */
  isNoun(item: string): boolean;
  /** Ways to complete an item of a list from its neighbours, as `Bob` is completed in `email Ann or Bob`. */
  completions(item: string, before: string | undefined, after: string | undefined): string[];
  /** Whether an item of a list is a deed that no rule covers, with no words that could narrow the others. */
  isOtherDeed?(item: string): boolean;
  /** The entry of a contact list for these words, if they name one contact. */
  contactIn(who: string): string | undefined;
  /** Whether a sentence that is not understood stands alone, and cannot be narrowing its neighbours. */
  standsAlone(sentence: string): boolean;
}

export const SUM = String.raw`(?<sum>§\d+|\d+(?:\.\d+)?)`;
export const ADDRESS = String.raw`[\w.+-]*@[a-z\d][a-z\d_.-]*|#[a-z\d_-]+|\+?\(?\d[\d ()-]{5,20}\d`;

/** Well-known sites by the names that people call them. A word blocks every host that contains it. */
export const SITES: Readonly<Record<string, readonly string[]>> = Object.fromEntries(
  [
    ['twitter ツイッター 推特', 'twitter.com x.com'],
    ['facebook フェイスブック 脸书', 'facebook.com'],
    ['instagram インスタグラム インスタ', 'instagram.com'],
    ['youtube ユーチューブ 油管', 'youtube.com youtu.be'],
    ['reddit', 'reddit.com'],
    ['tiktok', 'tiktok.com'],
    ['linkedin 领英', 'linkedin.com'],
    ['netflix', 'netflix.com'],
    ['twitch', 'twitch.tv'],
    ['pinterest', 'pinterest.com'],
    ['amazon アマゾン 亚马逊', 'amazon.*'],
    ['ebay', 'ebay.*'],
    ['aliexpress', 'aliexpress.*'],
    ['temu', 'temu.com'],
    ['rakuten 楽天', 'rakuten.co.jp rakuten.com'],
    ['mercari メルカリ', 'mercari.com'],
    ['taobao 淘宝', 'taobao.com'],
    ['京东', 'jd.com'],
    ['weibo 微博', 'weibo.com weibo.cn'],
    ['douyin 抖音', 'douyin.com'],
    ['zhihu 知乎', 'zhihu.com'],
    ['bilibili b站 哔哩哔哩', 'bilibili.com'],
  ].flatMap(([names = '', domains = '']) => names.split(' ').map((name) => [name, domains.split(' ')])),
);

const FILE_ENDINGS =
  'json|ya?ml|toml|txt|md|env|[cm]?[jt]sx?|py|rb|rs|sh|lock|log|csv|pdf|docx?|xlsx?|db|sql|html?|xml|ini|conf|pem|key|zip|exe|local';
/** A path after the host is not matched, because a rule can only cover the whole site. */
export const SITE = String.raw`(?<site>(?:https?://)?(?:\*\.)?(?:[a-z\d-]+\.)+(?!(?:${FILE_ENDINGS})(?![a-z.]))[a-z]{2,}/?|${Object.keys(SITES).join('|')})`;
export const PATH = String.raw`(?<path>~?/[\w.*/-]+)`;

export function whole(pattern: string): RegExp {
  return new RegExp(`^(?:${pattern})$`, 'i');
}

/** Builds a table from patterns that are grouped by what they mean. */
export function table<Meaning extends string>(rows: Partial<Record<Meaning, readonly string[]>>): [RegExp, Meaning][] {
  return (Object.entries(rows) as [Meaning, string[]][]).flatMap(([meaning, patterns]) =>
    patterns.map((pattern): [RegExp, Meaning] => [whole(pattern), meaning]),
  );
}
