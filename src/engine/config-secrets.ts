import { exportCredentials } from '../config/export-endpoint.ts';
import type { ConfigInForce } from '../config/live.ts';
import type { Store } from '../store/store.ts';

/** Has the config's own secrets masked in results and kept out of the log. Returns the config as it was given. */
export function concealSecrets(inForce: ConfigInForce, { signer }: Store): ConfigInForce {
  for (const secret of secretsOf(inForce)) signer.alsoConceal(secret);
  return inForce;
}

function secretsOf({ config }: ConfigInForce): string[] {
  const { topic, token } = config.approvals.ntfy;
  return [topic, token, ...exportCredentials(config.export)];
}
