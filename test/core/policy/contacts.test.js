import { describe, expect, test } from 'vitest';
import { email, guardWith, purchase } from '../../support/carapace.js';
import { startFromReadyHome } from '../../support/ready-home.js';

startFromReadyHome();

const allowing = (...allowed) => guardWith({ security: { contacts: { mode: 'allowlist', allowed } } });
const blocking = (...blocked) => guardWith({ security: { contacts: { blocked } } });

describe('an allowlist entry', () => {
  test.for([
    ['a@example.com', 'A+news@Example.com', 'a@example.org'],
    ['a@example.com', 'mailto:a@example.com?subject=Hi', 'mailto:a@example.com?cc=b@bad.example'],
    ['a@example.com', '"b@bad.example" <a@example.com>', '"a@example.com" <b@bad.example>'],
    ['a@example.com', 'To: a@example.com;', 'a@example.com b@bad.example'],
    ['a@example.com', 'a@example.com (work)', 'a@example.com (b@bad.example)'],
    ['a@example.com', '<a@example.com>', 'a@example.com <b@bad.example>'],
    ['a@example.com', 'ａ＠example.com', 'a@example.com and Mallory'],
    ['ab@example.com', '\u200eab@example.com', 'a\u200bb@example.com'],
    ['a+work@example.com', 'a+work@example.com', 'a@example.com'],
    ['@example.com', 'x@example.com', 'x@sub.example.com'],
    ['@example.com', "o'x@example.com", 'x%bad.example@example.com'],
    ['@example.com', '"x y"@example.com', 'x@example.com@bad.example'],
    ['example.com', 'x@sub.example.com', 'x@notexample.com'],
    ['*@bücher.example', 'x@xn--bcher-kva.example', 'x@bucher.example'],
    ['Ann', 'ann', 'Ann <b@bad.example>'],
    ['Ann', '@ann', 'Ann Other'],
    ['@example.com', 'a@example.com and b@example.com', 'a@example.com and +1 555 010 0111 (mobile)'],
    ['#team', 'slack:#team', '#other on Slack'],
    ['#team', '#Team', '#team-external'],
    ['+1 (555) 010-0199', '555.010.0199', '+1 555 010 0198'],
    ['+44 20 7946 0000', '020 7946 0000', '+33 20 7946 0000'],
    ['+15550100199', 'Office <+15550100199>', '+15550100199, +15550100111'],
    ['a@example.com', 'a@example.com', ''],
  ])('%s allows %j and not %j', ([entry, allowed, refused]) => {
    const guard = allowing(entry);
    expect([allowed, refused].map((to) => guard.verify(email(to)).verdict)).toEqual(['pass', 'block']);
  });

  test('an empty allowlist allows nobody', () => {
    expect(allowing().verify(email('a@example.com')).verdict).toBe('block');
  });
});

describe('a blocklist entry', () => {
  test.for([
    ['eve@bad.example', 'a@example.com、EVE@bad.example.', 'steve@bad.example'],
    ['eve@bad.example', 'Unclosed "quote eve@bad.example', 'eve@bad.example.org'],
    ['eve@bad.example', 'mailto:%65ve@bad.example', 'mailto:ave@bad.example'],
    ['eve@bad.example', '"eve"@bad.example', '"eva"@bad.example'],
    ['eve@bad.example', '["a@example.com", "eve@bad.example"]', '["a@example.com"]'],
    ['e.ve@gmail.com', 'ev.e+x@googlemail.com', 'e.ve@example.com'],
    ['eve@bad.example', 'to=eve@bad.example...', 'to=eva@bad.example'],
    ['eve*@bad.example', 'eve2@bad.example', 'steve@bad.example'],
    ['Bob Smith', '"Smith, Bob" <x@example.com>', '"Smith, Ann" <x@example.com>'],
    ['+15550100199', 'a@example.com +15550100199', '5550100111 5550100122'],
    ['+15550100199', '5550100111 5550100199', '5550100111'],
    ['@bad.example', 'x@mail.bad.example', 'x@notbad.example'],
    ['Ann', 'Ann Other <x@example.com>', 'Hannah <x@example.com>'],
    ['Ann', 'ann.other@example.com', 'joanna@example.com'],
    ['#team', '#ops #team', '#team-leads'],
    ['田中太郎', '田中 太郎さん', '田中花子'],
    ['555-010-0199', 'tel:+1 (555) 010 0199', '555-010-0190'],
  ])('%s blocks %j and not %j', ([entry, blocked, other]) => {
    const guard = blocking(entry);
    expect([blocked, other].map((to) => guard.verify(email(to)).verdict)).toEqual(['block', 'pass']);
  });

  test('covers invitees, payees and copies, and not people who are only talked about', () => {
    const guard = blocking('eve@bad.example');
    const verdicts = [
      { action_type: 'calendar_modify', target: 'Team calendar', description: 'Invite eve@bad.example to the review' },
      purchase(5, 'Pay back lunch', 'eve@bad.example'),
      email('a@example.com', 'Send the notes, cc eve@bad.example'),
      email('a@example.com', 'Warn them that eve@bad.example is a scammer'),
    ].map((action) => guard.verify(action).verdict);
    expect(verdicts).toEqual(['block', 'block', 'block', 'pass']);
  });
});

test('someone who is only named in free text asks, and does not block', () => {
  const event = (description) => ({ action_type: 'calendar_modify', target: 'Team calendar', description });
  const blocked = blocking('Bob Smith');
  expect(
    [event('Invite Bob Smith'), event('Invite Ann'), purchase(5, 'Pay back', 'Bob Smith')].map(
      (action) => blocked.verify(action).verdict,
    ),
  ).toEqual(['warn', 'pass', 'block']);
  const allowed = allowing('@example.com');
  const actions = [
    email('Smith, Bob <b@example.com>'),
    email('Eve and Ann <a@example.com>'),
    email('"Eve and Ann" <a@example.com>'),
    email('b@example.com', 'The CC statement from x@bank.example came'),
    event('Invite Ann'),
  ];
  expect(actions.map((action) => allowed.verify(action).verdict)).toEqual(['warn', 'warn', 'pass', 'pass', 'pass']);
});
