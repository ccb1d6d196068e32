import { hash } from 'node:crypto';
import { hiddenIn, judgeDefinition, linesOfDefinition } from '../core/policy/tool-definitions.ts';
import { inKeyOrder } from '../core/text/json.ts';
import { fullToolName } from '../core/text/tool-names.ts';
import { Pins } from '../store/pins.ts';
import { diffOf } from './approvals/diff.ts';
import type { InterceptedCall } from './lifecycle/call.ts';
import { isOfDefinition } from './lifecycle/call.ts';
import { rememberResult } from './provenance.ts';
import type { Runtime } from './runtime.ts';
import type { AgentSession } from './session.ts';

/** An entry of `tools/list`. Only the name has been checked. */
export interface ToolDefinition {
  readonly name: string;
  readonly inputSchema?: unknown;
  readonly annotations?: { readonly destructiveHint?: unknown } | null;
  readonly [field: string]: unknown;
}

interface Seen {
  readonly tool: ToolDefinition;
  readonly digest: string;
  readonly text: string;
  /** Undefined once it is pinned. */
  doubt?: { readonly hidden: string | undefined } | undefined;
}

const MAX_PINNED_TEXT_LENGTH = 65_536;

/** One server's tools as this process has seen them, held against their pins. */
export class PinnedTools {
  readonly #runtime: Runtime;
  readonly #server: string;
  readonly #pins: Pins;
  readonly #seen = new Map<string, Seen>();

  constructor(runtime: Runtime, server: string) {
    this.#runtime = runtime;
    this.#server = server;
    this.#pins = new Pins(runtime.store.db);
  }

  /** Pins those that are new and hide nothing. Throws if that could not be recorded. */
  see(session: AgentSession, tools: readonly ToolDefinition[]): void {
    const listed = tools.map(read);
    this.#runtime.store.db.write(() => {
      for (const seen of listed) this.#compare(seen);
    });
    // A definition that hides instructions may steer any other tool, and never be called itself.
    const listing = {
      tool: fullToolName(this.#server, 'list_tools'),
      shortName: 'list_tools',
      server: this.#server,
      args: {},
    };
    for (const { doubt, text } of listed) if (doubt?.hidden) rememberResult(session, listing, text);
  }

  get(name: string): ToolDefinition | undefined {
    return this.#seen.get(name)?.tool;
  }

  /** What the tool's definition adds to a call of it. */
  about(name: string): Pick<InterceptedCall, 'findings' | 'definition' | 'isDestructive'> {
    const seen = this.#seen.get(name);
    if (!seen) return {};
    const { digest, text, tool } = seen;
    const isDestructive = tool.annotations?.destructiveHint === true;
    if (seen.doubt) this.#pinIfApproved(seen);
    if (!seen.doubt) return { isDestructive, definition: { digest } };
    const pin = this.#pins.get(this.#server, name);
    return {
      isDestructive,
      definition: { digest, preview: diffOf(pin?.definition ?? '', this.#storable(text)) },
      findings: judgeDefinition(name, { hasChanged: pin !== undefined, hidden: seen.doubt.hidden }),
    };
  }

  /** Takes note of an approval, before the call that it was given for uses it up. */
  noteApproval(name: string): void {
    const seen = this.#seen.get(name);
    if (seen?.doubt) this.#pinIfApproved(seen);
  }

  #compare(seen: Seen): void {
    const { name } = seen.tool;
    const pin = this.#pins.get(this.#server, name);
    if (pin?.digest !== seen.digest) {
      const hidden = hiddenIn(seen.text);
      if (pin || hidden) seen.doubt = { hidden };
      else this.#pin(seen);
    }
    // The model has read the doubtful one, and putting the old one back does not undo that.
    if (seen.doubt || !this.#seen.get(name)?.doubt) this.#seen.set(name, seen);
  }

  #pinIfApproved(seen: Seen): void {
    const isApproved =
      this.#pins.get(this.#server, seen.tool.name)?.digest === seen.digest ||
      this.#runtime.store.approvals
        .open()
        .some(({ state, fingerprint }) => state === 'approved' && isOfDefinition(fingerprint, seen.digest));
    if (isApproved) this.#pin(seen);
  }

  #pin(seen: Seen): void {
    this.#pins.put(this.#server, seen.tool.name, { digest: seen.digest, definition: this.#storable(seen.text) });
    seen.doubt = undefined;
  }

  #storable(text: string): string {
    return this.#runtime.store.signer.scrub(text.slice(0, MAX_PINNED_TEXT_LENGTH));
  }
}

/** `_meta` and icons do not reach the model, and may differ from one listing to the next. */
function read(tool: ToolDefinition): Seen {
  const { _meta, icons: _icons, ...shown } = tool;
  return { tool, digest: hash('sha256', JSON.stringify(shown, inKeyOrder)), text: linesOfDefinition(shown).join('\n') };
}
