import { describe, expect, test } from 'vitest';
import { mentionsIn } from '../../../src/core/actions/messages.ts';
import { judgeContacts } from '../../../src/core/policy/contacts.ts';
import { judgeErasures } from '../../../src/core/policy/erasures.ts';
import { email, guardWith, rulesOf } from '../../support/carapace.js';

describe('a recipient in the form of a chat service', () => {
  test.for([
    ['+1 555 010 0199', 'whatsapp:+15550100199', 'whatsapp:+15550100198'],
    ['+1 555 010 0199', '15550100199@s.whatsapp.net', '15550100198@s.whatsapp.net'],
    ['+1 555 010 0199', 'whatsapp:user:15550100199:12@s.whatsapp.net', '15550100199@s.whatsapp.net.example'],
    ['15550100199@c.us', 'imessage:+15550100199', '15550100198@c.us'],
    ['+1 555 010 0199', 'https://wa.me/15550100199?text=Hi', 'https://wa.me/15550100198'],
    ['+1 555 010 0199', 'whatsapp://send?phone=15550100199', 'whatsapp://send?phone=15550100198'],
    ['+1 555 010 0199', 'chat_guid:iMessage;-;+15550100199', 'chat_guid:iMessage;-;+15550100198'],
    ['ann@example.com', 'imessage:ann@example.com', 'imessage:bob@example.com'],
    ['120363000000000001@g.us', 'whatsapp:group:120363000000000001@g.us', '120363000000000002@g.us'],
    ['@ann_lee', 'https://t.me/ann_lee', 'https://t.me/bob_lee'],
    ['t.me/ann_lee', 'tg:@ann_lee', 't.me/bob'],
    ['@annlee', 'signal:u:annlee', 'signal:u:bob'],
    ['-1001234567890', 'telegram:group:-1001234567890:topic:7', '-1001234567891:topic:7'],
    ['#team', 'slack:channel:team', 'channel:team-leads'],
    ['U0123ABCD', '<@U0123ABCD|ann>', '<@U0123ABCE>'],
    ['channel:C0123ABCD', 'team:T01ABCDEF:channel:C0123ABCD', 'C0123ABCE'],
    ['C0123ABCD', '<#C0123ABCD>', 'channel:C0123ABCE'],
    ['user:123456789012345678', '<@!123456789012345678>', 'discord:user:123456789012345679'],
    ['@ann:chat.example', 'matrix:user:@ann:chat.example', '@bob:chat.example'],
    ['!room:chat.example', 'https://matrix.to/#/!room:chat.example', '!other:chat.example'],
    ['19:abc@thread.tacv2', 'conversation:19:abc@thread.tacv2', '19:abd@thread.tacv2'],
  ])('%s matches %s and not %s, in both lists', ([entry, same, other]) => {
    const verdicts = (contacts) => {
      const guard = guardWith({ security: { contacts } });
      return [same, other].map((to) => guard.verify(email(to)).verdict);
    };
    expect(verdicts({ blocked: [entry] })).toEqual(['block', 'pass']);
    expect(verdicts({ mode: 'allowlist', allowed: [entry] })).toEqual(['pass', 'block']);
  });

  test('a name beside an id can block, and cannot allow', () => {
    const to = email('<@U0123ABCD|ann>');
    expect(guardWith({ security: { contacts: { blocked: ['@ann'] } } }).verify(to).verdict).toBe('block');
    expect(guardWith({ security: { contacts: { mode: 'allowlist', allowed: ['@ann'] } } }).verify(to).verdict).toBe(
      'block',
    );
  });
});

describe('a mention', () => {
  const judged = (text, contacts) =>
    rulesOf({
      findings: judgeContacts(
        { effects: mentionsIn(text, { text }) },
        { mode: 'blocklist', allowed: [], blocked: [], ...contacts },
      ),
    });
  const blocked = ['eve@bad.example', '+1 555 010 0199', '@eve_x', 'React'];

  test.for(['--who eve@bad.example', 'to=eve%40bad.example', 'ring 5550100199 2', '15550100199@c.us', 'poke @eve_x'])(
    'of someone who is blocked asks: %s',
    (text) => expect(judged(text, { blocked })).toContain('contacts.mentioned'),
  );

  test.for(['ann@example.com', 'react@18.2.0', '@eve_x/tools', '5550100198'])('of anyone else passes: %s', (text) =>
    expect(judged(text, { blocked })).toEqual([]),
  );

  test('is ignored by an allowlist, and by a blocklist of everyone', () => {
    expect(judged('ann@example.com', { mode: 'allowlist' })).toEqual([]);
    expect(judged('1767000000', { blocked: ['*'] })).toEqual([]);
  });
});

test.for([
  [[{ count: 49 }], []],
  [[{ count: 50 }], ['remote.bulk-delete']],
  [
    [{ count: 25 }, { count: 25 }],
    ['remote.bulk-delete', 'remote.bulk-delete'],
  ],
  [[{ count: undefined }], ['remote.bulk-delete']],
  [[{ count: 1, isMailForGood: true }], ['mail.delete-forever']],
])('erasing %j raises %j', ([erasures, rules]) => {
  const effects = erasures.map((erasure) => ({ kind: 'erase', part: { text: 'delete' }, ...erasure }));
  expect(rulesOf({ findings: judgeErasures({ effects }) })).toEqual(rules);
});
