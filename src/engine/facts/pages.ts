import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Action } from '../../core/actions/action.ts';
import type { ToolCall } from '../../core/actions/tools/tool-call.ts';
import { closesPage, showsPartOfPage, stepsByField, urlAskedFor } from '../../core/pages/requests.ts';
import { type PageResult, readResult } from '../../core/pages/results.ts';
import { afterVisit, type Tab } from '../../core/pages/tabs.ts';
import type { Finding } from '../../core/policy/decision.ts';
import { judgePageActs } from '../../core/policy/pages.ts';
import { splitToolName } from '../../core/text/tool-names.ts';
import { Facts } from '../../store/facts.ts';
import type { AgentSession } from '../session.ts';
import { didUserSupplyCard } from './requests.ts';

const MAX_SNAPSHOT_FILE_BYTES = 32 * 1024 * 1024;

const tabsOf = (session: AgentSession): Facts<Tab[]> => new Facts(session.runtime.store.db, session.id, 'tabs');

/** Each server drives a browser of its own, and a phone and a desktop are neither that nor each other. */
function browserOf({ tool }: Action): string {
  return splitToolName(tool).server?.slice(0, 100) ?? (/^(?:mobile_ui|computer)$/.test(tool) ? tool : 'browser');
}

/** Remembers what a snapshot shows of a page: its total, and the controls that pay. */
export function rememberPage(session: AgentSession, call: ToolCall, action: Action, output: unknown): void {
  const { db, signer } = session.runtime.store;
  const [facts, key] = [tabsOf(session), browserOf(action)];
  const stored = facts.get(key)?.value ?? [];
  const tabs = afterVisit(stored, {
    steps: action.effects.flatMap((effect) => (effect.kind === 'page' ? stepsByField(call, effect) : [])),
    result: withSavedSnapshot(session, readResult(output)),
    url: urlAskedFor(call),
    isPartial: showsPartOfPage(call),
    closes: closesPage(call),
    digest: (url) => signer.sign('call', `page ${url}`).slice(0, 16),
  });
  if (JSON.stringify(tabs) !== JSON.stringify(stored)) db.write(() => facts.put(key, tabs, session.runtime.now()));
}

/** A file that cannot be read stays named in the result, and the total from before it is then no longer trusted. */
function withSavedSnapshot(session: AgentSession, result: PageResult): PageResult {
  if (result.file === undefined) return result;
  const { cwd, workspace } = session.context();
  for (const folder of new Set([cwd, workspace])) {
    try {
      const path = resolve(folder, result.file);
      const stats = statSync(path);
      if (!stats.isFile() || stats.size > MAX_SNAPSHOT_FILE_BYTES) continue;
      const saved = readResult(readFileSync(path, 'utf8'));
      return { ...saved, url: result.url ?? saved.url, tab: result.tab };
    } catch {
      // The server may work in the other folder, or on another machine.
    }
  }
  return result;
}

/** Adds what an act on a page amounts to, such as a purchase, and the findings that only the page can raise. */
export function judgeOnPage(session: AgentSession, action: Action): { action: Action; findings: Finding[] } {
  const tabs = tabsOf(session).get(browserOf(action))?.value ?? [];
  return judgePageActs(action, tabs, (digits) => didUserSupplyCard(session, digits));
}
