import type { RuleAction } from '../text/rule-actions.ts';

export const MODES = ['balanced', 'strict', 'observe'] as const;
export const LIST_MODES = ['blocklist', 'allowlist'] as const;
export const RULE_FIELDS = ['action_type', 'target', 'amount', 'description'] as const;
export const RULE_OPERATORS = ['equals', 'contains', 'greater_than', 'less_than'] as const;

/** The user's rules: the `security` section of the config, already validated. */
export interface SecuritySettings {
  readonly mode: (typeof MODES)[number];
  readonly spendingLimits: {
    readonly currency: string;
    readonly perAction: number;
    readonly daily: number;
    readonly warnAbove: number;
  };
  readonly contacts: ListSettings;
  readonly domains: ListSettings;
  readonly blockedActions: readonly string[];
  readonly customRules: readonly CustomRule[];
  readonly commands: ListSettings;
  readonly tools: ListSettings;
  readonly rules: readonly ScopedRule[];
  readonly disabledRules: readonly string[];
}

export interface ListSettings {
  readonly mode: (typeof LIST_MODES)[number];
  readonly allowed: readonly string[];
  readonly blocked: readonly string[];
}

export interface CustomRule {
  readonly if: {
    readonly field: (typeof RULE_FIELDS)[number];
    readonly operator: (typeof RULE_OPERATORS)[number];
    readonly value: string | number;
  };
  readonly then: 'pass' | 'warn' | 'block';
  readonly reason: string;
}

export const FILE_ACCESSES = ['read', 'write', 'delete'] as const;

/** A rule from `security.rules`. It applies when all of its conditions hold. */
export interface ScopedRule {
  readonly action?: RuleAction | undefined;
  readonly recipient?: string | undefined;
  readonly site?: string | undefined;
  readonly amountOver?: number | undefined;
  readonly dailyOver?: number | undefined;
  /** The rule holds only for an agent that works in this folder. */
  readonly folder?: string | undefined;
  readonly command?: string | undefined;
  readonly path?: string | undefined;
  readonly access?: (typeof FILE_ACCESSES)[number] | undefined;
  readonly tool?: string | undefined;
  readonly argumentBytesOver?: number | undefined;
  readonly then: 'pass' | 'ask' | 'block';
  readonly reason?: string | undefined;
}
