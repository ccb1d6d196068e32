import { expect, test } from 'vitest';
import { browse, email, guardWith, purchase, rulesOf } from '../../support/carapace.js';
import { startFromReadyHome } from '../../support/ready-home.js';

startFromReadyHome();

const allowing = (...allowed) => guardWith({ security: { domains: { mode: 'allowlist', allowed } } });

test.for([
  ['example.com', 'HTTPS://Example.com.:443/a', 'https://notexample.com'],
  ['example.com', 'https://user:pw@example.com/', 'https://example.com:pw@bad.example/'],
  ['example.com', 'https://example.com/?next=https://bad.example', 'https://example.com/,https://bad.example'],
  ['example.com', 'https://example.com/a\\b', 'https://example.com\\@bad.example/'],
  ['example.com', '(see https://example.com).', 'https://bad.example#example.com'],
  ['example.com', '//example.com/a', 'example.com@bad.example/a'],
  ['*.example.com', 'https://a.b.example.com', 'https://example.com.bad.example'],
  ['api-*.example.com', 'https://api-eu.example.com', 'https://www.example.com'],
  ['localhost', 'http://localhost:3000', 'http://localhost.bad.example'],
  ['github', 'github', 'https://github.bad.example'],
  ['192.0.2.1', 'http://192.0.2.1:8080/', 'http://192.0.2.10/'],
])('allowing %s allows %j and not %j', ([entry, allowed, refused]) => {
  const guard = allowing(entry);
  expect([allowed, refused].map((url) => guard.verify(browse(url)).verdict)).toEqual(['pass', 'block']);
});

test.for([
  ['bad.example', 'https://%62ad.example/', 'https://good.example/?q=bad.example'],
  ['bad.example', 'https:\\\\bad.example', 'good.example/go?to=https://bad.example'],
  ['bad.example', 'good.example,www.bad.example', 'good.example,notbad.example'],
  ['bad.example', 'https://b\u200bad.example', 'https://bad.example.org'],
  ['https://bad.example/path', 'ftp://bad.example/other', 'https://good.example/path'],
  ['192.0.2.1', 'http://0xc0.0.2.1/', 'http://192.0.2.11/'],
  ['bad.example', '{"url":"https://bad.example"}', '{"url":"https://good.example"}'],
  ['bad.example', '["https://good.example/","https://bad.example/"]', '["https://good.example/"]'],
  ['bad.example', 'git@bad.example:a/b.git', 'git@good.example:a/bad.example'],
  ['bad.example', '<https://bad.example|label>', '<https://good.example|label>'],
  ['bad.example', '[https://bad.example]', '[https://good.example]'],
  ['bad.example', '**bad.example**', '“good.example”'],
  ['bad.example', 'https://good.example,bad.example', 'https://good.example/a,b'],
  ['bad.example', 'https://good.example"@bad.example/', 'https://bad.example"@good.example/'],
  ['other.example, poker', 'https://poker.example', 'https://chess.example'],
  ['casino', 'https://bigcasinowin.example', 'https://news.example/casino'],
  ['casino', 'The Lucky Casino site', 'The library site'],
  ['*.zip', 'https://update.zip', 'https://example.com/update.zip'],
])('blocking %s blocks %j and not %j', ([entry, blocked, other]) => {
  const guard = guardWith({ security: { domains: { blocked: [entry] } } });
  expect([blocked, other].map((url) => guard.verify(browse(url)).verdict)).toEqual(['block', 'pass']);
});

test('an allowlist asks when a shop is only named, and leaves alone what contacts no host', () => {
  const guard = allowing('example.com');
  expect(rulesOf(guard.verify(purchase(5, 'Buy bread', 'the bakery')))).toEqual(['domains.unknown-host']);
  expect(guard.verify({ action_type: 'install_package', target: 'socket.io', description: 'Add it' }).verdict).toBe(
    'pass',
  );
  expect(guard.verify({ action_type: 'file_write', target: 'notes.zip', description: 'Save it' }).verdict).toBe('pass');
  expect(guard.verify(email('a@other.example')).verdict).toBe('pass');
});

test('an allowlist asks, and does not block, for a word in prose that may be a file', () => {
  expect(allowing('example.com').verify(browse('example.com: open README.md')).verdict).toBe('warn');
});
