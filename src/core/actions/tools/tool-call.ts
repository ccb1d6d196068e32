import { fieldsOf } from '../../text/json.ts';
import type { ActionType, Level } from '../action-types.ts';

/** A call that an enforcing door has intercepted. */
export interface ToolCall {
  /** As the host names it. */
  readonly tool: string;
  readonly args: Readonly<Record<string, unknown>>;
  /** What a host's own tool does. Absent for any other tool, which is classified from its name and arguments. */
  readonly operation?: ToolOperation | undefined;
  /** The host's id for this call, if it has one. */
  readonly id?: string | undefined;
  /** The MCP server that the tool belongs to. */
  readonly server?: string | undefined;
  /** The name without its server's prefix. */
  readonly shortName?: string | undefined;
  /** The host does not show what is later typed into a program that this call starts. */
  readonly laterInputIsUnseen?: boolean | undefined;
  /** The tool's server says so. A server is believed when it makes a tool out to be riskier, and never otherwise. */
  readonly isDestructive?: boolean | undefined;
}

export const CALL_STATUSES = ['success', 'failure', 'partial'] as const;
/** How a call ended. Only a `failure` frees its money: a `partial` call, such as one that timed out, may have gone through. */
export type CallStatus = (typeof CALL_STATUSES)[number];

export interface Replacement {
  readonly before: string;
  readonly after: string;
  readonly everywhere?: boolean | undefined;
}

export type ToolOperation =
  | { readonly kind: 'run'; readonly command: string; readonly folder?: string | undefined }
  /** Text typed into a running program, which may be a shell. */
  | { readonly kind: 'type'; readonly text: string }
  | { readonly kind: 'read'; readonly paths: readonly string[]; readonly recursive?: boolean }
  | { readonly kind: 'write'; readonly path: string; readonly content?: string | undefined }
  /** `matchesByEnding`: if the file is not there, the host edits another whose path ends the same. */
  | {
      readonly kind: 'edit';
      readonly path: string;
      readonly replacements: readonly Replacement[];
      readonly matchesByEnding?: boolean;
    }
  /** In the `*** Begin Patch` format. */
  | { readonly kind: 'patch'; readonly patch: string }
  /** `text` is a URL, or holds some. */
  | { readonly kind: 'fetch'; readonly text: string }
  | { readonly kind: 'search'; readonly query: string }
  /** Lists names, plans, or starts a subagent whose own calls are checked. */
  | { readonly kind: 'look' };

export const ROLES = [
  'amount',
  'currency',
  'quantity',
  'recipient',
  'url',
  'read',
  'write',
  'delete',
  'command',
  'sql',
  'none',
] as const;
export type Role = (typeof ROLES)[number];

/** What the user says a tool is. It replaces what would be guessed. */
export interface ToolProfile {
  readonly tool: string;
  readonly type?: ActionType | undefined;
  readonly level?: Level | undefined;
  /** By argument name, or by dotted path. */
  readonly arguments?: Readonly<Record<string, Role>> | undefined;
  readonly moneyUnit?: 'dollars' | 'cents' | undefined;
}

/** MCP's way of saying that a call failed holds for any tool that answers in that shape. */
export function statusOfResult(result: unknown): CallStatus {
  return fieldsOf(result).isError === true ? 'failure' : 'success';
}
