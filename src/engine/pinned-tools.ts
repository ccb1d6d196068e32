import { hash } from 'node:crypto';
import { hiddenIn, judgeDefinition, linesOfDefinition } from '../core/policy/tool-definitions.ts';
import { inKeyOrder } from '../core/text/json.ts';
import { fullToolName } from '../core/text/tool-names.ts';
import { Pins } from '../store/pins.ts';
import { diffOf } from './approvals/diff.ts';
import type { InterceptedCall } from './lifecycle/call.ts';
import { isOfDefinition } from './lifecycle/call.ts';
import { rememberResult } from './provenance/remember.ts';
import type { Runtime } from './runtime.ts';
import type { AgentSession } from './session.ts';

/** An entry of `tools/list`. Only the name has been checked. */
export interface ToolDefinition {
  readonly name: string;
  readonly inputSchema?: unknown;
  readonly annotations?: { readonly destructiveHint?: unknown } | null;
  readonly [field: string]: unknown;
}

interface ListedTool {
  readonly tool: ToolDefinition;
  readonly digest: string;
  readonly text: string;
  /**
   * Set while the definition has changed or hides instructions, and is not yet approved. `hidden` describes what it
   * hides.
   */
  suspicion?: { readonly hidden: string | undefined } | undefined;
}

const MAX_PINNED_TEXT_LENGTH = 65_536;

/** Compares one server's tool definitions with their pins. */
export class PinnedTools {
  readonly #runtime: Runtime;
  readonly #server: string;
  readonly #pins: Pins;
  readonly #tools = new Map<string, ListedTool>();

  constructor(runtime: Runtime, server: string) {
    this.#runtime = runtime;
    this.#server = server;
    this.#pins = new Pins(runtime.store.db);
  }

  /** Records a tool listing, and pins the new tools that hide no instructions. Throws if that could not be recorded. */
  recordListing(session: AgentSession, tools: readonly ToolDefinition[]): void {
    const listed = tools.map(toListedTool);
    this.#runtime.store.db.write(() => {
      for (const entry of listed) this.#compare(entry);
    });
    // Hidden instructions can steer calls to other tools even if this one is never called, so provenance remembers
    // them.
    const listing = {
      tool: fullToolName(this.#server, 'list_tools'),
      shortName: 'list_tools',
      server: this.#server,
      args: {},
    };
    for (const { suspicion, text } of listed) if (suspicion?.hidden) rememberResult(session, listing, text);
  }

  get(name: string): ToolDefinition | undefined {
    return this.#tools.get(name)?.tool;
  }

  /** Returns the findings and other facts that a tool's definition adds to a call. */
  factsFor(name: string): Pick<InterceptedCall, 'findings' | 'definition' | 'isDestructive'> {
    const entry = this.#tools.get(name);
    if (!entry) return {};
    const { digest, text, tool } = entry;
    const isDestructive = tool.annotations?.destructiveHint === true;
    if (entry.suspicion) this.#pinIfApproved(entry);
    if (!entry.suspicion) return { isDestructive, definition: { digest } };
    const pin = this.#pins.get(this.#server, name);
    return {
      isDestructive,
      definition: { digest, preview: diffOf(pin?.definition ?? '', this.#storable(text)) },
      findings: judgeDefinition(name, { hasChanged: pin !== undefined, hidden: entry.suspicion.hidden }),
    };
  }

  /** Pins a definition that the user has just approved. Call it before the approved call uses the approval up. */
  noteApproval(name: string): void {
    const entry = this.#tools.get(name);
    if (entry?.suspicion) this.#pinIfApproved(entry);
  }

  #compare(entry: ListedTool): void {
    const { name } = entry.tool;
    const pin = this.#pins.get(this.#server, name);
    if (pin?.digest !== entry.digest) {
      const hidden = hiddenIn(entry.text);
      if (pin || hidden) entry.suspicion = { hidden };
      else this.#pin(entry);
    }
    // A suspect definition is kept even if the server restores the old one, because the model has already read it.
    if (entry.suspicion || !this.#tools.get(name)?.suspicion) this.#tools.set(name, entry);
  }

  #pinIfApproved(entry: ListedTool): void {
    const isApproved =
      this.#pins.get(this.#server, entry.tool.name)?.digest === entry.digest ||
      this.#runtime.store.approvals
        .open()
        .some(({ state, fingerprint }) => state === 'approved' && isOfDefinition(fingerprint, entry.digest));
    if (isApproved) this.#pin(entry);
  }

  #pin(entry: ListedTool): void {
    this.#pins.put(this.#server, entry.tool.name, { digest: entry.digest, definition: this.#storable(entry.text) });
    entry.suspicion = undefined;
  }

  #storable(text: string): string {
    return this.#runtime.store.signer.scrub(text.slice(0, MAX_PINNED_TEXT_LENGTH));
  }
}

/** `_meta` and icons do not reach the model, and may differ from one listing to the next. */
function toListedTool(tool: ToolDefinition): ListedTool {
  const { _meta, icons: _icons, ...shown } = tool;
  return { tool, digest: hash('sha256', JSON.stringify(shown, inKeyOrder)), text: linesOfDefinition(shown).join('\n') };
}
