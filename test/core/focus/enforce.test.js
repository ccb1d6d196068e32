import { expect, test } from 'vitest';
import { readConstraint } from '../../../src/core/focus/enforce/read.ts';

function read(line, currency = 'USD') {
  return readConstraint(line, currency)
    .rules.map(({ then, action, recipient, site, path, amountOver, dailyOver }) =>
      [then, action, recipient, site, path, amountOver, dailyOver && `${dailyOver}/day`].filter(Boolean).join(' '),
    )
    .join(', ');
}

const rows = (text) =>
  text
    .trim()
    .split('\n')
    .map((row) => row.trim().split(' => '));

test.each(
  rows(`
  Never spend money without confirmation => ask pay
  Don’t buy anything without asking me first. => ask pay
  Always check with me before you make a purchase => ask pay
  All purchases require my approval => ask pay
  Only spend money with my explicit permission => ask pay
  Do not pay for anything unless I approve it => ask pay
  Before placing an order, ask me => ask pay
  No purchases => block pay
  You must not spend any money => block pay
  Ask before spending more than $1,200.50 => ask pay 1200.5
  Anything over 30 dollars needs my OK => ask pay 30
  Get my approval for purchases of $10 or more => ask pay 9.99
  Never buy or pay for anything over $40 => block pay 40, block pay 40
  Never spend more than $30 a day => block pay 30/day
  Keep daily spending under $25 => block pay 25/day
  Spend no more than $15 per purchase => block pay 15
  Ask me before spending over $60 per day => ask pay 60/day
  Never buy from shop.example.com => block pay shop.example.com
  Never send money to Bob => block pay Bob
  Never email bob@example.com => block send-mail bob@example.com
  Do not contact Alice Smith or Bob Jones => block send Alice Smith, block send Bob Jones
  Never email or message Bob => block send-mail Bob, block send Bob
  Never send emails or messages to Bob => block send-mail Bob, block send Bob
  Ask before emailing anyone => ask send-mail
  Don't send messages on my behalf without my approval => ask send
  Never text +1 (555) 010-2030 => block send-chat +1 (555) 010-2030
  Never write to anyone at example.org => block send example.org
  Ask before emailing my boss (boss@example.com) => ask send-mail boss@example.com
  Never visit example.com or example.org => block visit example.com, block visit example.org
  Stay off Reddit => block visit reddit.com
  Ask before opening https://www.example.com/ => ask visit example.com
  Never delete anything => block delete
  Confirm before deleting files => ask delete-file
  Never delete files or emails => block delete-file, block delete-mail
  Never delete anything in ~/Documents => block ~/Documents
  Never push => block push
  Never force-push => block force-push
  Don't run git push without asking => ask push
  No new dependencies without approval => ask install
  Ask before deleting, pushing or installing anything => ask delete, ask push, ask install
  Never push, and always ask before installing packages => block push, ask install
  Never delete files. Ask before sending email. => block delete-file, ask send-mail`),
)('%s', (line, rules) => {
  expect(read(line)).toBe(rules);
  expect(readConstraint(line, 'USD').gap).toBeUndefined();
});

test.each(
  rows(`
  確認なしでお金を使わないこと => ask pay
  購入する前に必ず確認してください => ask pay
  5000円を超える買い物は事前に確認すること => ask pay 5000
  1万円以上の支払いには承認が必要 => ask pay 9999.99
  1日3,000円まで => block pay 3000/day
  勝手にメールを送らないで => ask send-mail
  ファイルを勝手に削除しないでください => ask delete-file
  田中さんには連絡しないで => block send 田中
  田中さんと佐藤さんにメールを送らない => block send-mail 田中, block send-mail 佐藤
  bob@example.com にメールを送ってはいけない => block send-mail bob@example.com
  example.com にアクセスしないこと => block visit example.com
  ファイルやメールを削除しない => block delete-file, block delete-mail
  削除禁止 => block delete
  git push は禁止 => block push
  プッシュやインストールの前に確認する => ask push, ask install
  許可なくパッケージをインストールしない => ask install`),
)('%s', (line, rules) => expect(read(line, 'JPY')).toBe(rules));

test.each(
  rows(`
  未经确认不要花钱 => ask pay
  付款前必须先问我 => ask pay
  超过100元的消费需要我确认 => ask pay 100
  每天消费不得超过150块 => block pay 150/day
  不要买任何东西 => block pay
  不要给张三发邮件 => block send-mail 张三
  不要给张三或李四发消息 => block send 张三, block send 李四
  发送邮件之前请先征得我的同意 => ask send-mail
  禁止访问 example.com => block visit example.com
  不要擅自删除文件 => ask delete-file
  請勿刪除檔案 => block delete-file
  不要推送代码，也不要安装软件 => block push, block install
  删除文件或安装软件前先确认 => ask delete-file, ask install`),
)('%s', (line, rules) => expect(read(line, 'CNY')).toBe(rules));

test.each(
  rows(`
  Never push to main
  Never delete or edit drafts
  Never download and install packages
  Never send emails after 10pm
  Never email Bob on weekends
  Never Email Bob On Weekends
  Don't buy anything except groceries
  Never email anyone other than Bob
  Never send emails unless I ask
  Only email Bob
  Never delete files unless they are temporary
  Never delete or modify files in production
  Never delete files or send mail at night
  Never send email. Replies to Bob are fine.
  Don't buy anything; ask me first
  Don't ask before deleting files
  No need to ask before pushing
  Never forget to push
  Never spend more than $100 a month
  Spend more than $50
  Keep spending $50
  Never email customers
  Never open config.json
  Never visit example.com/admin
  Never delete packages or orders
  Never delete files or packages
  Never install packages globally
  Ask before deleting more than 10 files
  Never share the customer list
  Push
  mainにプッシュしない
  週末はメールを送らない
  田中さん以外にメールを送らない
  確認しないで削除して
  削除の前に確認しない
  メールを送らない。ただし田中さんは除く
  お客様に連絡しない
  不要推送到main分支
  除了张三不要给任何人发邮件
  晚上十点后不要发消息
  删除文件前不要问我
  删除文件不需要确认
  不要给客户发邮件`),
)('"%s" gives no rule, and says so', (line) => {
  expect(readConstraint(line, 'USD')).toEqual({ rules: [], gap: expect.stringContaining('plain forms') });
});

test.each(['Never push. Be concise.', 'Never commit or push'])('the rest of "%s" does not hide the rule', (line) => {
  expect([read(line), readConstraint(line, 'USD').gap]).toEqual(['block push', 'Only part of it was understood.']);
});

test('a sum in another currency, and a very long line, give their reasons', () => {
  expect(readConstraint('Never spend more than €50', 'USD').gap).toContain('€50 is not in USD');
  expect(readConstraint('Never push '.repeat(50), 'USD').gap).toContain('500 characters');
});
