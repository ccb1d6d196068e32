import { PRIVATE, READS, type Services } from './use.ts';

const MOVES_MONEY = 'payouts|refunds|transfers|charges|payment_intents|topups|subscriptions';
const data = '-d --data';

/** Programs that pay. */
export const SHOPS: Services = {
  stripe: {
    uses: {
      // Without `--live` the key may still be a live one from the environment, so only a test key proves a test.
      '--api-key=sk_test_*|--api-key=rk_test_*': PRIVATE,
      [`${MOVES_MONEY} create, payment_intents|charges confirm|capture, invoices pay`]: { pays: 'minor', data },
      [`post ${MOVES_MONEY.replace(/\w+/g, '*v1/$&')}|*/confirm|*/capture|*/pay|*/refunds`]: { pays: 'minor', data },
      'invoices send_invoice': { type: 'send_email' },
      'get, * list|retrieve|search, * * list|retrieve': READS,
      '...': PRIVATE,
    },
  },
  ordercli: {
    uses: {
      '* reorder --confirm': { pays: 'major' },
      '* orders|order|history|countries|reorder': READS,
      '* login|logout|config|session|cookies': PRIVATE,
    },
  },
};
