import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeDeclared } from '../../../src/core/actions/declared.ts';
import { judgeContacts } from '../../../src/core/policy/contacts.ts';
import { judgeDomains } from '../../../src/core/policy/domains.ts';
import { judgeCommandList } from '../../../src/core/policy/scoped-rules.ts';
import { contextProvider } from '../../../src/engine/context.ts';
import { inHome, inProject } from '../../support/carapace.js';
import { startFromReadyHome } from '../../support/ready-home.js';

startFromReadyHome();

const words = (text) => text.split('|');
const HOSTS = words(
  'a.example|B.a.example|www.a.example|ba.example|example|10.0.0.1|0x0a.0.0.1|bücher.example|xn--bcher-kva.example|a.example.|ａ.example',
);
const LOCALS = words('ann|Ann|a.nn|ann+x|.ann|ann.lee|annlee|bob_1|555');
const joined = (...parts) =>
  fc.tuple(...parts.map((choices) => fc.constantFrom(...choices))).map((all) => all.join(''));
const DOMAINS = [...HOSTS, 'gmail.com', 'googlemail.com'];

test.for([
  [
    'domains',
    judgeDomains,
    'browse_new_domain',
    (n) => `filler-${n}.test`,
    joined(words('||*.|.|@|https://|http://*.|*|x.test, '), HOSTS, words('||/|/path|:80')),
    joined(['https://', 'http://c.'], HOSTS),
  ],
  [
    'contacts',
    judgeContacts,
    'send_email',
    (n) => `filler${n}@filler.test`,
    fc.oneof(
      joined(LOCALS, ['@'], DOMAINS),
      joined(words('|@|*@|*.|.|@*.|https://'), DOMAINS),
      fc.constantFrom(
        ...words('Ann|Ann Lee|Lee, Ann|Bob and Ann|example|*|555|+1 555 0100|a*@a.example|x\nann@a.example'),
      ),
    ),
    fc.oneof(joined(LOCALS, ['@', '@c.'], DOMAINS), joined(['Ann Lee <'], LOCALS, ['@a.example>'])),
  ],
  [
    'commands',
    judgeCommandList,
    'shell_command',
    (n) => `filler-${n} run`,
    joined(
      words('git|GIT|gitk|/usr/bin/git|"git"|git*|python3.11|python|mkfs.ext4|git-filter-repo|tsc@5|c++'),
      words('| push|:*| *'),
    ),
    joined(words('git|gitk|python3|mkfs|git-filter-branch|tsc|c++|Git.exe'), words('| push')),
  ],
])(
  'a long list of %s gives the verdicts that its entries give in a short one',
  ([, judge, type, fillerOf, entry, target]) => {
    const place = contextProvider({ dir: inHome() }, inProject(), 0)();
    const filler = Array.from({ length: 250 }, (_, n) => fillerOf(n));
    const seen = new Set();
    const property = fc.property(
      fc.array(entry, { minLength: 1, maxLength: 2 }),
      target,
      fc.boolean(),
      (entries, target, isAllowlist) => {
        const action = describeDeclared({ type, target, description: '' }, place);
        const rulesUnder = (list) =>
          judge(
            action,
            isAllowlist
              ? { mode: 'allowlist', allowed: list, blocked: [] }
              : { mode: 'blocklist', allowed: [], blocked: list },
          ).map(({ rule }) => rule);
        expect(rulesUnder([...filler, ...entries])).toEqual(rulesUnder(entries));
        seen.add(`${isAllowlist} ${rulesUnder(entries).length > 0}`);
      },
    );
    const examples = type === 'send_email' ? [[['*@gmail.com'], 'bob@googlemail.com', true]] : [];
    fc.assert(property, { seed: 3, numRuns: 3000, examples });
    expect(seen.size).toBe(4);
  },
);
