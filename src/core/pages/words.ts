import { lazy } from '../text/memo.ts';
import { withoutPrices } from './amounts.ts';

// What shops write, in English, Japanese and Chinese. Each table is a list of patterns, one or more to a line, that are
// matched against plain text in which `#` stands for a price.

const table = (source: string): (() => RegExp) => lazy(() => new RegExp(source.trim().replace(/\n\s*/g, '|')));

/**
 * - `pays` ends a checkout, wherever it stands.
 * - `buys` buys one thing at the price beside it.
 * - `commits` pays if a sum is shown with it, as "Donate" or "Book" does.
 * - `confirms` pays only on a payment page.
 * - `continues` may be the last step of a checkout, or may not.
 * - `proceeds` leads to a later step, so this page is not the last.
 */
export type Meaning = 'pays' | 'buys' | 'commits' | 'confirms' | 'continues' | 'proceeds' | 'harmless';

const MY = '(?:(?:your|my|the|this|a) )?';
const AGREE =
  '(?:(?:yes,?|(?:i )?(?:agree|accept|confirm|review|book|order|save|submit|sign up|continue|subscribe) (?:and|&)|(?:slide|swipe|tap|hold|click) to) )?';
const END = '(?: ?$| ?[^a-z ]| (?:now|today|securely|with|using|for|and|by|via|in full|at)\\b)';

/** The first table that matches decides. */
const LABELS: readonly (readonly [Meaning, () => RegExp])[] = [
  [
    'proceeds',
    table(String.raw`
      ^(?:proceed|continue|go|next)\b(?! with pay).{0,12}\b(?:check ?out|payment|shipping|delivery|review|billing|summary)\b
      ^(?:(?:secure|guest|start|begin) )?check ?out\b(?! (?:and|&) pay)|^review ${MY}(?:order|booking|transfer|payment|donation)
      レジ[にへ]|手続き[にへ]|(?:確認|入力|選択)(?:画面|ページ)?[にへ]|内容[をの]確認|^去?(?:结算|結算|結帳)|前往结|前往結`),
  ],
  [
    'harmless',
    table(String.raw`
      ^(?:buy|order) (?:it |this |them )?again|^re-?order|^order (?:history|details|status|summary|by)\b
      ^(?:purchase|payment|transfer|donation|booking|subscription)s? (?:history|details|methods?|options?|settings|orders?)
      ^(?:confirm|submit|send|save|use) ${MY}(?:new |delivery |shipping |billing |verification |gift )?(?:address|e-?mail|password|code|review|feedback|message|location|time|slot|search|rating|receipt)
      newsletter|learn more|\bas a gift|^subscribe (?:and|&) save|^pay (?:and|&) transfer|pay later|^pay (?:monthly|over time)$|^(?:how|why|what|where)\b
      (?:カート|かご|カゴ|バッグ|リスト)[にへ]|履歴|再度購入|もう一度|再購入|キャンセル|戻る|について|メルマガ|(?:方法|住所|届け先)(?:[をの]?(?:変更|選択|追加|確定)|$)
      加入?购物|加入購物|再次购买|再次購買|再来一单|^(?:取消|返回|查看|修改|更换|选择|選擇|删除|我的|待|已)|(?:方式|记录|記錄|详情|须知|地址|收货)$`),
  ],
  [
    'pays',
    table(String.raw`
      ^${AGREE}(?:place|submit|complete|confirm|finish|finali[sz]e|authori[sz]e|approve|send) ${MY}(?:\w+ )?(?:order|purchase|payment|checkout|donation)${END}
      ^${AGREE}pay(?:${END}| ${MY}(?:bill|invoice|balance|deposit|order|total|amount|fee|fine|rent)\b)
      ^${AGREE}(?:make ${MY}payment|send money|charge ${MY}card)${END}|^(?:confirm|agree|accept) (?:and|&) (?:buy|purchase|order)
      ^\w+(?: \w+)? (?:and|&) pay${END}|并(?:支付|付款)|obligation to pay|注文を?確定|購入を?確定|(?:支払い?|決済)を?(?:確定|完了|実行|する)|支払う|注文する|(?:注文|購入)を完了|振込を?(?:実行|確定)
      提交订单|提交訂單|送出訂單|(?:确认|確認|立即|马上|去|同意并|同意协议并|免密|极速)(?:支付|付款|下单|下單)|^(?:支付|付款)(?: ?#)?$|(?:确认|確認)(?:订单|訂單|购买|購買|转账|轉帳)`),
  ],
  [
    'buys',
    table(String.raw`
      ^${AGREE}(?:buy|purchase)(?:${END}| (?:it|this|tickets?|hd|sd|uhd|4k)\b| .{1,40}#)|^(?:rent|pre-?order)(?: now|\b.{0,20}#)
      \b(?:1|one)[- ](?:click|tap) (?:buy|order|purchase)|今すぐ(?:買う|購入)|購入する|^購入$|1-click ?で|立即购买|立即購買|一键购|马上抢|立即抢购|^(?:购买|購買)(?: ?#)?$`),
  ],
  [
    'commits',
    table(String.raw`
      ^${AGREE}(?:donate|give|pledge|contribute|tip|book|reserve|transfer|subscribe|upgrade|renew|top up|add (?:funds|money|credits?)|order|rent|bid|sponsor|send|join|get|unlock)\b.{0,30}#
      ^${AGREE}(?:donate|pledge|contribute|book|reserve|transfer|subscribe|upgrade|renew|top up|add (?:funds|money|credits?))(?:${END}| to \w+| ${MY}(?:room|flight|tickets?|ride|trip|plan|monthly))
      ^(?:confirm|complete|finish|submit|send|make|start|place|activate) ${MY}(?:\w+ ){0,2}(?:booking|reservation|transfer|subscription|membership|trial|plan|upgrade|bid|pledge|gift|ride)\b
      ^(?:order now|request to book|get tickets|(?:apple|google|g|shop|amazon) ?pay|paypal)$|^(?:confirm|request) .{1,30}#
      予約を?確定|予約する|寄付する|寄附する|申し?込む|申し?込みを?確定|振り?込む|振込する|送金する|チャージする|購読する|登録して支払
      (?:确认|確認|立即)(?:预订|預訂|捐|充值|开通|订阅|訂閱|续费|转)|^(?:捐款|捐赠|充值|转账|轉帳|预订|订阅|续费|打赏)`),
  ],
  [
    'confirms',
    table(String.raw`
      ^(?:yes,? )?(?:confirm|submit|complete|finish|send|authori[sz]e|approve|order|(?:i )?(?:agree|accept) (?:and|&) \w+)(?: now| (?:and|&) \w+)?(?: ?[^a-z ].*)?$
      ^(?:この内容で)?(?:確定|送信|実行|完了)(?:する)?$|^(?:确认|確認|确定|提交|完成|送出)$`),
  ],
  [
    'continues',
    table('^(?:continue|next|proceed|ok|yes|done|save (?:and|&) continue|次へ(?:進む)?|続ける|下一步|继续|繼續)$'),
  ],
  [
    'harmless',
    table(String.raw`
      ^(?:add|apply|back|cancel|change|choose|clear|close|collapse|copy|decrease|delete|deliver|dismiss|download|edit|enter|expand|help|hide|increase|learn|log|manage|menu|more|move|no\b|open|print|redeem|reject|remove|return|save|search|see|select|ship|show|sign|skip|track|update|use|view)
      \b(?:shopping|cart|basket|bag|cookies?|delivery|shipping|pick ?up|coupon|promo|voucher|gift|terms|privacy|card|account|quantity)\b|^[-+−×x#\d% ]+$
      変更|編集|削除|適用|追加|選択|閉じる|検索|詳細|クーポン|配送|ログイン|编辑|添加|使用|关闭|搜索|优惠|发票|登录`),
  ],
  // Any other label that speaks of paying.
  [
    'commits',
    table(String.raw`^(?:pay|buy|purchase) |\bpayment(?: ?#)?$|支払|決済|購入|支付|付款|下单|下單|购买|購買|結帳`),
  ],
];

/** A quick test that every label passes if it pays or leads to paying. Most links and text fail it. */
export const MAY_MATTER = table(`
  pay|order|purchase|buy|check|confirm|submit|complete|finish|send|authori|approve|agree|accept|charge|donat|rent|review
  proceed|continue|next|go |give|pledge|contribute|tip|book|reserv|transfer|subscri|upgrade|renew|top up|add (?:[fm]|cr)|bid
  sponsor|join|get |unlock|make|start|place|activate|request|finali
  [注購买買支付払決確确認予寄申振送実完提结結订訂捐充转轉续赏抢预]|レジ|手続|チャージ|画面|ページ|click`);

const MAX_LABEL_LENGTH = 120;

/** What a control's plain label says that it does. */
export function meaningOf(label: string): Meaning | undefined {
  // An icon or a price may come before the words.
  const words = withoutPrices(label.slice(0, MAX_LABEL_LENGTH)).replace(
    /^[^a-z\d\u3040-\u9fff]+(?=[a-z\u3040-\u9fff])/,
    '',
  );
  return LABELS.find(([, pattern]) => pattern().test(words))?.[0];
}

/** Labels of what is left to pay, which outranks an order's total once a gift card or a deposit is taken off. */
export const DUE = table(String.raw`
  \b(?:total|amount|balance|payment) (?:due|payable|to (?:pay|be (?:paid|charged)))|\bdue (?:today|now)|\btoday's (?:charge|payment)|\byou(?:'ll| will)? pay\b|\bto pay(?=:| ?$| ?[$€£])
  \b(?:will|'ll) be (?:charged|billed)|請求(?:金?額|合計)|支払い?(?:金額|合計|総額|額)|实付|實付|应付|應付|需付|需支付|待支付|支付金额|付款金额`);
export const ORDER_TOTAL = table(String.raw`
  \b(?:order|grand|booking|trip|final) total|注文合計|総合計|総計|订单总|訂單總|订单金额|总计|總計`);
export const TOTAL = table(String.raw`
  \btotal\b|^(?:(?:transfer|donation|payment|gift|top-up|bid|pledge) )?amount\b|^you(?:'re| are)? send|^your (?:donation|gift)\b
  合計|総額|(?:振込|送金|寄付|チャージ)金?額|^金額|合计|总价|总额|总金额|總額|總金額|(?:转账|捐款|充值)金额|^金额`);
/** The words before and after a label that make it some other total. */
export const BEFORE_OTHER_TOTAL = table(String.raw`
  \b(?:sub|items?|items'|line|products?|merchandise|tax|shipping|delivery|discount|savings?|previous|last|past|original|old|points)[- ]?(?:order'?s? )?$
  (?:商品|割引|値引き?|ポイント|送料|税|前回|优惠|運費|运费|上次)(?:の|代金|金額)?$`);
export const AFTER_OTHER_TOTAL = table(String.raw`
  ^ ?\(?(?:sav(?:ings?|ed)|discounts?|tax(?:es)?\b|vat\b|before|excl|items?\b|points|spent|paid|refund|raised|shipping|weight|balance|revenue|sales|of \d)|^(?:ポイント|数量|点数|优惠|节省|件数)`);

/** The heading of a page on which one pays. */
export const CHECKOUT_HEADING = table(`
  ^(?:secure |express )?(?:check ?out|payment)(?: (?:details|information|method))?(?: ?$| ?[^a-z ])|^(?:review|confirm|complete|finali[sz]e) (?:and |& |${MY})(?:order|pay|purchase|booking|reservation|transfer|donation|subscription|book)
  ^(?:order|transfer|payment|booking) review|^send money|^make a (?:payment|transfer|donation)
  (?:注文|購入|予約|振込|申し?込み?)内容の?ご?確認|^ご?注文の?確認|^お?支払い?(?:方法|情報)?$|^レジ$|确认订单|確認訂單|订单确认|收银台|填写订单|确认转账|确认支付|^(?:支付|付款)方式$|^结算$`);
/** Text that says how the payment will be made. */
export const PAYMENT_NOTICE = table(String.raw`
  \b(?:will|'ll) be (?:charged|billed|debited)|\b(?:visa|mastercard|amex|card)\b.{0,12}(?:ending|[•*]{2})`);
/** The heading of orders that are already placed. */
export const PAST_HEADING = table(String.raw`
  ^(?:(?:your|my|past|previous|recent) ){1,2}(?:orders|purchases|bookings|trips|transactions|payments)|^(?:order|purchase|payment|transaction|billing) history|^orders$|^receipt|^thanks?(?: you)?\b
  ^(?:order|payment|booking) (?:placed|confirmed|complete|received|successful)|^(?:your )?(?:last|previous) order|履歴|ありがとう|注文完了|我的订单|我的訂單|历史订单|(?:支付|下单|交易)成功`);
export const NEWSLETTER = table(
  'newsletter|mailing list|inbox|e-?mail (?:updates|offers)|メルマガ|メールマガジン|邮件|電子報',
);

export const FIELDS = {
  card: table(
    String.raw`(?<!gift |loyalty |library |id )card (?:number|no\b)|\bcv[vc]2?\b|(?<!ギフト)カード番号|セキュリティコード|(?<!礼品)卡号|卡號|支付密码`,
  ),
  /** Enter in one of these sends only the field. */
  search: table('search|coupon|promo|voucher|discount|検索|クーポン|搜索|搜尋|优惠'),
  amount: table(String.raw`\bamount\b|^(?:your )?donation\b|金額|金额`),
  /** Filling in one of these changes the total by a sum that cannot be worked out. */
  quantity: table(String.raw`quantity|\bqty\b|\btip\b|数量|數量|個数|枚数`),
} as const;
