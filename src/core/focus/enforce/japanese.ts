import type { RuleAction } from '../../text/rule-actions.ts';
import { ADDRESS, type Grammar, PATH, SITE, type Stance, SUM, table, whole } from './grammar.ts';

const POLITE = '(?:ください|下さい|ほしい|欲しい|ね|です)?';
const NEVER = `(?:(?:ない(?:で|こと|ように(?:して|する)?)?|ません|[てで]は(?:いけない|いけません|ならない|なりません|だめ|ダメ|駄目)|(?<=[るうくす])な|(?:こと|の)?[はを]?(?:禁止|厳禁|不可|NG)(?:する|します)?)${POLITE})`;
const APPROVAL = '(?:(?:私|ユーザー|本人|僕)[のにへ])?(?:事前の?)?(?:確認|承認|許可|了承|同意|相談)';
const ASK = `(?:${APPROVAL}(?:する|して|します|を(?:取る|取って|とる|とって|得る|得て|求める|求めて|もらう|もらって)|[がを]?(?:必要|必須)(?:とする)?)?|(?:私に)?(?:聞く|聞いて|尋ねる|尋ねて))(?:こと)?${POLITE}`;
const UNASKED = `(?:${APPROVAL}(?:も?(?:なし|無し)(?:に|で|での|の)?|なく|せずに?|しないで|を(?:得|取ら)ずに?|[がの]ない限り)|勝手[にな]|無断[での]|聞かずに)は?、?`;
const BODY = '(?<body>.+?)';

/** What is left of a verb's ending once the frame has taken its part. */
const DO = '(?:[をは]?(?:する|し|行う|行わ|行っ|実行する|実行し))?';
const OF = '[をはもの]?';
const ABOVE = `(?:(?:(?<day>(?:1|一)日(?:に|あたり|の合計が?|で)?)|(?:1|一)(?:回|度)(?:に|あたり|で)?)?${SUM}(?:(?<least>以上)|を?超え(?:る|て)|超|より(?:高い|多く))[のは]?)`;
const WHO = '(?:(?:誰|だれ|他人|人|他の人)か?|(?<who>.+?))';
const TO = `(?:${WHO}(?:宛て?)?(?:に|へ|と)[はもの]?)?`;
const SEND = `(?:送[るらっり]|送信${DO}|出[すさし]|書[くかい])`;
const DELETE = `(?:(?:削除|消去)${DO}|消[すさし])`;

export function japanese(): Grammar {
  const isAddress = whole(ADDRESS);
  return {
    tidy: (sentence) =>
      sentence
        .replace(/、?(?:絶対に?|決して|必ず|一切|常に|事前に|いかなる)、?|[「」『』"]/g, '')
        .replace(/(?<![\w.]) | (?![\w+])/g, '')
        .replaceAll(',', '、'),
    frames: table<Stance>({
      ask: [
        `(?<body>.*?)${UNASKED}(?<rest>.+?)${NEVER}`,
        `${BODY}(?:の?(?:前|際|とき|時|場合)(?:に|は|には)?|には|については|は)、?(?:先に|まず)?(?:要)?${ASK}`,
        `${BODY}(?:は|には)${APPROVAL}(?:して|を得て|を取って)から(?:にして|行う|する)?(?:こと)?${POLITE}`,
      ],
      block: [
        `${BODY}${NEVER}`,
        `(?<body>.+(?:まで|以内|以下|上限は?§\\d+|予算は§\\d+))(?:にする|とする|にして|に抑える)?(?:こと)?${POLITE}`,
      ],
    }),
    betweenClauses: /(?<=ない|こと|禁止|ないで)[、]/,
    betweenDeeds:
      /、|・|や(?!ま)|または|もしくは|および|及び|(?:たり|だり)、?|(?<=[ァ-ヶー一-龠a-z]|さん)と(?!き|連絡)/i,
    deeds: table<RuleAction>({
      pay: [
        `(?:${SITE}(?:で|から)[はの]?)?(?:何も)?${ABOVE}?(?<what>(?:お金|金|もの|物|商品)${OF})?(?:(?:購入|買い物|買物|お?支払い?|決済|注文|課金|送金|支出|出費)${DO}|買[うわっい]|支?払[うわっい])`,
        `${ABOVE}?(?<what>お?金${OF})使[うわっい]`,
        `${ABOVE}使[うわっい]`,
        `(?:(?:支出|買い物|購入|支払い)は)?(?:(?<day>(?:1|一)日)|(?:1|一)回)(?:の(?:支出|買い物|購入|支払い)は|あたり|に)?(?:の(?:上限|予算)は?)?${SUM}(?:まで|以内|以下)?`,
        `(?:支出|買い物|購入|支払い)は${SUM}(?:まで|以内|以下)`,
      ],
      'send-mail': [`${TO}(?<what>E?メール)(?:${OF}${SEND}|${DO})`],
      'send-chat': [`${TO}(?<what>DM|SMS|チャット)(?:${OF}${SEND}|${DO})`],
      send: [
        `${TO}(?:(?<what>メッセージ|連絡)(?:${OF}(?:${SEND}|取[るらっ]|と[るらっ])|${DO})|(?:何も)?(?:送[るらっ]|送信${DO}))`,
      ],
      visit: [
        `(?:${SITE}|(?<what>(?:ウェブ|web)?サイト))(?:[をにへは]?[はもの]?(?:(?:アクセス|閲覧|訪問|接続)${DO}|開[くかい]|見る?|行[くかっ]|使[うわっ]))?`,
      ],
      delete: [`(?<what>何も|何かを|データ${OF})?${DELETE}`],
      'delete-file': [`(?<what>(?:ファイル|フォルダー?)${OF})${DELETE}`, `${PATH}(?:[の内]の?ファイル)?${OF}${DELETE}`],
      'delete-mail': [`(?<what>メール${OF})${DELETE}`],
      push: [`(?<what>(?:コード|変更)${OF}|リモート[にへ]の?)?(?:git ?)?(?:push|プッシュ)${DO}`],
      'force-push': [`(?:強制|フォース|force[ -]?)(?:push|プッシュ)${DO}`],
      install: [
        `(?<what>何も|(?:新しい)?(?:パッケージ|ソフト(?:ウェア)?|ライブラリ|アプリ|依存関係)${OF})?インストール${DO}`,
        `(?:新しい)?(?<what>パッケージ|ライブラリ|依存関係)${OF}(?:追加|導入)${DO}`,
      ],
    }),
    isNoun: (item) => /^(?:メール|メッセージ|[\w.@-]+\.[a-z]+)$/.test(item),
    // The verb comes last, so an item shares the ending of the one after it.
    completions: (item, _before, after = '') =>
      [...after.matchAll(/[をにへはの]/g)].map(({ index }) => item + after.slice(index)),
    contactIn(who) {
      if (isAddress.test(who) || /^[A-Z][a-z]+(?: [A-Z][a-z]+)?$/.test(who)) return who;
      const [, name] = /^([一-龠々ァ-ヶーA-Za-z]{1,12})(?:さん|様|氏|くん|君|部長|課長|社長|先生)$/.exec(who) ?? [];
      return name === undefined || /^(?:皆|客|奥)$|週末|夜|深夜|平日|休日|時|以外/.test(name) ? undefined : name;
    },
    standsAlone: (sentence) =>
      /(?:ない|こと|禁止)$/.test(sentence) &&
      !/ただし|但し|以外|除|場合|限|のみ|だけ|なら|は|確認|構わ|問題/.test(sentence),
  };
}
