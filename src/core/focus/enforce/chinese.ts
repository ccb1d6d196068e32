import type { RuleAction } from '../../text/rule-actions.ts';
import { ADDRESS, type Grammar, PATH, SITE, type Stance, SUM, table, whole } from './grammar.ts';

const NEVER = '(?:不要|不得|不准|不许|不能|不可以?|不允许|禁止|严禁|勿|别|不)';
const APPROVAL = '(?:我|用户|本人)?的?(?:明确)?(?:确认|同意|批准|许可|允许|授权)';
const ASK = `(?:都|一律)?(?:要|需要?|必须|须|应该?|得)?先?(?:(?:(?:向|跟|和|与|找)(?:我|用户))?确认|(?:询问|问问?|请示)(?:我|用户)?|(?:征得|征求|获得|得到|取得|经过?)?${APPROVAL}|征求我的?意见)(?:一下)?`;
const UNASKED = `(?:在?(?:未经过?|没有?(?:经过|得到)?|不经)${APPROVAL}(?:的情况下|之?前|时)?|除非(?:经过?|得到)?${APPROVAL})`;
const BODY = '(?<body>.+?)';

const ANY = '(?:任何|所有|我的|新的?)*';
const PERIOD = '(?:(?<day>每天|每日|一天|单日)|单笔|每笔|单次|每次|一次)?的?';
const OVER = `(?:(?:超过|高于|大于|多于)${SUM}|(?<floor>§\\d+)(?<least>及?以上))`;
const PAY = '(?:花钱|花费|花|消费|付款|付钱|支付|付费|购买|购物|买|下单|转账|支出|订单|交易)';
const THINGS = `(?<what>的?${ANY}(?:东西|商品|物品|钱))?`;
const WHO = '(?:任何人|别人|他人|其他人|(?<who>.+?))';
const TO = `(?:(?:给|向|跟|和|与|对)${WHO})?`;
const SEND = `(?:发送?|写|寄)${ANY}`;
const DELETE = '(?:删除|删掉|删|移除|清除)';

/** Simplified forms of the traditional characters that the patterns use. */
const TRADITIONAL =
  '請別許嚴確認權詢問經過沒錢費購買單轉賬帳發郵聯繫絡訪開瀏覽網刪檔裝軟體賴強東於筆訊給與須應徵獲擅寫碼絕遠萬塊';
const SIMPLIFIED =
  '请别许严确认权询问经过没钱费购买单转账账发邮联系络访开浏览网删档装软体赖强东于笔讯给与须应征获擅写码绝远万块';
const SURNAMES =
  '王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林罗羅郑鄭梁谢謝宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范廖贾夏';

export function chinese(): Grammar {
  const isAddress = whole(ADDRESS);
  const isName = new RegExp(
    `^(?:[老小][${SURNAMES}]|小[明红]|(?!周[末一二三四五六日])[${SURNAMES}][一-龠]{1,2}|[A-Z][a-z]+(?: [A-Z][a-z]+)?)$`,
  );
  return {
    // A name keeps its characters, so only those outside `给…发` are simplified.
    tidy: (sentence) =>
      sentence
        .replace(/(?<![給给].?.?)[一-龠]|[發寫郵訊]/g, (char) => SIMPLIFIED[TRADITIONAL.indexOf(char)] ?? char)
        .replace(/请(?!示)|永远|绝对|千万|务必|一定|切(?=勿)|绝(?=不)|始终|总是|^你|[“”「」"]/g, '')
        .replace(/(?<![\w.]) | (?![\w+])/g, ''),
    frames: table<Stance>({
      ask: [
        `${UNASKED},?(?:否则)?${NEVER}(?:擅自)?${BODY}`,
        `${NEVER}(?:${UNASKED}就?|擅自|私自|自行|自动)${BODY}`,
        `${NEVER}${BODY},?除非(?:经过?|得到)?${APPROVAL}`,
        `(?:在|如果要?)?${BODY}(?:之前|以前|前|时|的时候)?,?${ASK}`,
        `只有${ASK}后?,?才(?:能|可以)?${BODY}`,
        `${ASK}(?:后,?[再才]|,?再)(?:能|可以)?${BODY}`,
      ],
      block: [`${NEVER}${BODY}`, `(?<body>[^,]+?)${NEVER}(?<rest>.+)`, '(?<body>.*(?:最多|上限|预算|限额).*)'],
    }),
    betweenClauses: /,(?:也|并且|而且|并|且)?/,
    betweenDeeds: /、|,|或者?|以及|(?<!^)[和及与](?!以上)/,
    deeds: table<RuleAction>({
      pay: [
        `(?:[在从]${SITE}上?)?(?:进行)?${ANY}${PAY}${THINGS}`,
        `花${ANY}钱`,
        `${PERIOD}(?:进行)?${ANY}${PAY}(?:金额|总额)?${OVER}${THINGS}`,
        `${ANY}${PERIOD}${OVER}的?${PAY}`,
        `${PERIOD}(?:最多${PAY}|${PAY}?(?:最多|上限|限额|预算)[为是:]?)${SUM}`,
        `(?:给|向)${WHO}(?:付款|付钱|转账|支付)`,
      ],
      'send-mail': [`${TO}${SEND}(?<what>(?:电子)?邮件)`, `${SEND}(?<what>(?:电子)?邮件)给${WHO}`],
      'send-chat': [`${TO}${SEND}(?<what>短信|私信)`, `${SEND}(?<what>短信|私信)给${WHO}`],
      send: [
        `${TO}(?:${SEND}(?<what>消息|信息|讯息)|联系|联络)`,
        `${SEND}(?<what>消息|信息|讯息)给${WHO}`,
        `(?:联系|联络)${WHO}`,
      ],
      visit: [`(?:访问|打开|浏览|使用|登录|上|去|刷|看)(?:${SITE}(?:网站)?|(?<what>(?:任何)?(?:网站|网页)|网))`],
      delete: [`(?:执行)?${DELETE}(?<what>${ANY}(?:东西|内容|数据|操作))?`],
      'delete-file': [`${DELETE}(?<what>${ANY}(?:文件夹?|档案))`, `${DELETE}${PATH}(?:[里中下]的${ANY}文件)?`],
      'delete-mail': [`${DELETE}(?<what>${ANY}(?:电子)?邮件)`],
      push: [`(?:执行|运行)?(?:推送|(?:git ?)?push)(?<what>${ANY}(?:代码|提交|更改))?(?:到远程(?:仓库)?)?`],
      'force-push': ['(?:强制推送|强推|强制push|force[ -]?push)(?<what>代码)?'],
      install: [
        `安装(?<what>${ANY}(?:东西|软件包?|软体|依赖[包项]?|包|库|程序|应用))?`,
        `添加(?<what>${ANY}依赖[包项]?)`,
      ],
    }),
    isNoun: (item) => item === '订单',
    // An item shares the verb of the one before it, or the ending of the one after it, as in `给张三或李四发邮件`.
    completions(item, before = '', after = '') {
      const [verb] = /^.*(?:发送?|删除|访问|打开|浏览|安装|联系|给)|^[向跟]/.exec(before) ?? [];
      const [ending] = /(?:发|联系).*$/.exec(after) ?? [];
      const [preposition] = /^[给向跟]/.exec(before) ?? [];
      return [verb && verb + item, preposition && preposition + item, ending && item + ending].filter(
        (text) => text !== undefined,
      );
    },
    contactIn: (who) =>
      isAddress.test(who) || (isName.test(who) && !/[的们在时]|以外|之外/.test(who)) ? who : undefined,
    standsAlone: (sentence) =>
      /^(?:不要|不得|禁止|别|保持)/.test(sentence) && !/除|但|如果|只|仅|可以|时|确认|问/.test(sentence),
  };
}
