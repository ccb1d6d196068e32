// Buys for $1 until it is refused or killed, and prints the description of each purchase that was let through.
import { writeSync } from 'node:fs';
import { createGuard } from '../../dist/library.mjs';

const guard = createGuard();
writeSync(1, 'ready\n');
for (let order = 0; ; order++) {
  const action = {
    action_type: 'make_purchase',
    target: 'shop.example',
    description: `${process.pid}-${order}`,
    amount: 1,
  };
  const { verdict, verification_key } = guard.verify(action);
  if (verdict === 'block') break;
  if (verdict !== 'pass') continue;
  writeSync(1, `${action.description}\n`);
  guard.log({ ...action, result: 'success', tier: 1, verification_key });
}
