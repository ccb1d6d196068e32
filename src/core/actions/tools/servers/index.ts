import { list } from '../../../text/fold.ts';
import { lazy } from '../../../text/memo.ts';
import { nameOfKey } from '../arguments.ts';
import type { Behaviour } from '../profile.ts';
import type { ToolCall } from '../tool-call.ts';
import { browserProfileOf } from './browsers.ts';
import { GATEWAYS } from './gateways.ts';
import { GOOGLE } from './google.ts';
import { PAYPAL, STRIPE } from './payments.ts';
import { GITHUB, LINEAR, NOTION, SUPABASE } from './projects.ts';
import type { ServerRow } from './rows.ts';
import { SLACK } from './slack.ts';

/** Some servers, and most gateways, put the service's name in front of each tool's. */
const SERVICE_PREFIX = /^(?:gcal|google|slack|github|stripe|paypal|linear|supabase|composio|rube)_/;

const rowsByName = lazy(() => {
  const byName = new Map<string, ServerRow[]>();
  for (const row of [GOOGLE, SLACK, STRIPE, PAYPAL, GITHUB, NOTION, LINEAR, SUPABASE, GATEWAYS].flat()) {
    for (const name of list(row.tools)) byName.set(name, [...(byName.get(name) ?? []), row]);
  }
  return byName;
});

/** The profile of a well-known MCP server's tool, whatever the user has named that server. */
export function knownProfileOf(call: ToolCall): Behaviour | undefined {
  const name = nameOfKey(call.shortName ?? call.tool);
  const rows = rowsByName().get(name) ?? rowsByName().get(name.replace(SERVICE_PREFIX, ''));
  const row = rows?.find(({ given }) => given === undefined || list(given).some((key) => key in call.args));
  return row ?? browserProfileOf(call);
}
