import { inKeyOrder } from '../../core/text/json.ts';
import { matchChoice } from '../fields.ts';
import { commandForms, contactForms, coversRule, domainForms, type FormsOf, toolForms, uncovered } from './wider.ts';

/**
 * How one setting of a layer joins the user's. Each step takes the value so far and the one that the layer writes. A step that
 * is absent leaves the value alone.
 */
export interface Merge<Value = unknown> {
  /** For the manual: what a repository's value does, and what an organisation's does. */
  readonly summary: readonly [repository: string, organisation: string];
  /** A repository's value, at once. */
  tighten?(current: Value, written: Value): Value;
  /** A repository's value, once the user has trusted the file. */
  loosen?(current: Value, written: Value): Value;
  /** An organisation's value. */
  impose?(current: Value, written: Value): Value;
  /** What `before` restricts and `after` does not. Undefined if there is nothing. */
  lost?(before: Value, after: Value | undefined): Value | undefined;
  /** Set if the layer's value is judged by itself, whatever the user's is. */
  readonly isJudged?: true;
  /** Set if a trusted value may also tighten, so that the end of the trust may loosen. */
  readonly cutsBothWays?: true;
  /** Set for a list whose exceptions also lift the file's own rules, so that one counts even if the user has it too. */
  readonly liftsOwnRules?: true;
  /** Why a repository can never set it. */
  readonly whyNever?: string;
}

type List = readonly unknown[];
type Rule = { readonly then: string };
type Verdicts = Readonly<Record<string, string>>;

export const canonicalJson = (value: unknown): string => JSON.stringify(value, inKeyOrder);

/** The items that are not among the others. */
export function without(items: List, others: List = []): List {
  const known = new Set(others.map(canonicalJson));
  return items.filter((item) => !known.has(canonicalJson(item)));
}

const union = (current: List, added: List): List => {
  const fresh = without(added, current);
  return fresh.length > 0 ? [...current, ...fresh] : current;
};
const intersection = (current: List, ceiling: List): List => without(current, without(current, ceiling));
const unlessEmpty = (items: List): List | undefined => (items.length > 0 ? items : undefined);
const replace = <Value>(_current: Value, written: Value): Value => written;

/** A setting whose values can be ranked. `loosest` is the rank of the value that restricts nothing, if there is one. */
function ranked<Value>(stricter: string, rank: (value: Value) => number, loosest?: number): Merge<Value> {
  const tighten = (current: Value, written: Value): Value => (rank(written) > rank(current) ? written : current);
  return {
    summary: [`${stricter} at once; otherwise after trust`, `${stricter} holds`],
    tighten,
    impose: tighten,
    loosen: (current, written) => (rank(written) < rank(current) ? written : current),
    lost: (before, after) =>
      rank(before) === loosest || (after !== undefined && rank(after) >= rank(before)) ? undefined : before,
  };
}

const LOWER = ranked<number>('A lower value', (value) => -value);
const HIGHER = ranked<number>('A higher value', (value) => value);
const ON = ranked<boolean>('`true`', Number, 0);
const among = (...loosestFirst: string[]): Merge<string> =>
  ranked(
    loosestFirst.length > 2 ? 'A stricter value' : `\`${loosestFirst.at(-1)}\``,
    (value) => loosestFirst.indexOf(value),
    0,
  );

const AMOUNT: Merge<number> = { ...LOWER, isJudged: true };

const CURRENCY: Merge = {
  summary: ["Only for the file's own amounts", "Only for the file's own amounts"],
  isJudged: true,
};

/** The user's mode stays as it is, because their allowlist and the layer's must each allow an entry. */
const LIST_MODE: Merge<string> = {
  ...among('blocklist', 'allowlist'),
  tighten: undefined,
  impose: undefined,
  isJudged: true,
};

const ALLOWED: Merge<List> = {
  summary: ["The file's own allowlist; added to yours after trust", "The file's own allowlist"],
  loosen: union,
  isJudged: true,
};

const blocked = (formsOf: FormsOf): Merge<List> => ({
  summary: ['Added at once', 'Added'],
  tighten: union,
  impose: union,
  lost: (before, after = []) => unlessEmpty(uncovered(before as string[], after as string[], formsOf)),
  isJudged: true,
});

const isPass = ({ then }: Rule): boolean => then === 'pass';
const addStops = (current: List, written: List): List =>
  union(
    current,
    (written as Rule[]).filter((rule) => !isPass(rule)),
  );

const RULES: Merge<List> = {
  summary: ['`ask` and `block` at once; `pass` after trust', "Added; `pass` lifts only the file's own asks"],
  tighten: addStops,
  impose: addStops,
  loosen: (current, written) => union(current, (written as Rule[]).filter(isPass)),
  lost(before, after = []) {
    const isKept = (rule: Rule): boolean => (after as Rule[]).some((later) => coversRule(later, rule));
    return unlessEmpty((before as Rule[]).filter((rule) => !isPass(rule) && !isKept(rule)));
  },
  liftsOwnRules: true,
  isJudged: true,
};

/** Each entry opens something. */
const OPENINGS: Merge<List> = {
  summary: ['Added after trust', 'Only the entries that it lists can be used'],
  loosen: union,
  impose: intersection,
};

const entriesWith = (tools: Verdicts, isWanted: (verdict: string, tool: string) => boolean): Verdicts =>
  Object.fromEntries(Object.entries(tools).filter(([tool, verdict]) => isWanted(verdict, tool)));

const CHAT_TOOLS: Merge<Verdicts> = {
  summary: ['`ask` and `block` at once; `pass` after trust', '`ask` and `block` hold'],
  loosen: (current, written) => ({ ...current, ...entriesWith(written, (verdict) => verdict === 'pass') }),
  lost(before, after = {}) {
    // The most specific entry decides, so a new one that does not block may make an exception to any other.
    const hasException = Object.entries(after).some(
      ([tool, verdict]) => verdict !== 'block' && verdict !== before[tool],
    );
    const gone = entriesWith(
      before,
      (verdict, tool) =>
        verdict !== 'pass' && ((hasException && tool.includes('*')) || ![verdict, 'block'].includes(after[tool] ?? '')),
    );
    return Object.keys(gone).length > 0 ? gone : undefined;
  },
  isJudged: true,
};

const NOT_READ = 'Not read';
const ADDED_AFTER_TRUST: Merge<List> = { summary: ['Added after trust', NOT_READ], loosen: union, cutsBothWays: true };
const SET_AFTER_TRUST: Merge = { summary: ['After trust', NOT_READ], loosen: replace, cutsBothWays: true };

function never<Value>(
  whyNever: string,
  organisation?: [summary: string, impose: Merge<Value>['impose']],
): Merge<Value> {
  return { summary: ['Never', organisation?.[0] ?? NOT_READ], impose: organisation?.[1], whyNever };
}

const IS_DESTINATION = 'it decides where data is sent';
const RUNS_CODE = 'it decides what code runs';
const IS_SHARED = 'it holds for all of your projects';
const CHOSEN_CODE = never<string>(RUNS_CODE, [
  'Replaces yours, unless empty',
  (current, written) => written || current,
]);

const listKeys = (name: string, formsOf: FormsOf): Record<string, Merge> => ({
  [`security.${name}.mode`]: LIST_MODE,
  [`security.${name}.allowed`]: ALLOWED,
  [`security.${name}.blocked`]: blocked(formsOf),
});

/** The merge of every config key. A section's merge covers all the keys in it, as one value. */
export const MERGES: Readonly<Record<string, Merge>> = {
  'security.mode': { ...among('observe', 'balanced', 'strict'), isJudged: true },
  'security.keyRotationMinutes': LOWER,
  'security.spendingLimits.currency': CURRENCY,
  'security.spendingLimits.perAction': AMOUNT,
  'security.spendingLimits.daily': AMOUNT,
  'security.spendingLimits.warnAbove': AMOUNT,
  ...listKeys('contacts', contactForms),
  'security.messageRate.count': LOWER,
  'security.messageRate.minutes': HIGHER,
  ...listKeys('domains', domainForms),
  'security.blockedActions': blocked((action) => [action]),
  ...listKeys('commands', commandForms),
  ...listKeys('tools', toolForms),
  'security.toolProfiles': ADDED_AFTER_TRUST,
  'security.rules': RULES,
  'security.customRules': RULES,
  'security.injection.provenance': ON,
  'security.injection.phrases': ON,
  'security.disabledRules': { ...OPENINGS, liftsOwnRules: true },
  'sandbox.backend': {
    ...SET_AFTER_TRUST,
    summary: ['After trust', 'Replaces yours, unless `auto` or `host`'],
    impose: (current, written) => (matchChoice(written, ['auto', 'host']) ? current : written),
  },
  'sandbox.required': ON,
  'sandbox.image': CHOSEN_CODE,
  'sandbox.network': among('open', 'none'),
  'sandbox.allowedDomains': OPENINGS,
  'sandbox.env': never<List>('it can load code into commands, and hand them your secrets', [
    OPENINGS.summary[1],
    intersection,
  ]),
  'sandbox.readOnlyMounts': OPENINGS,
  'sandbox.writableMounts': OPENINGS,
  'sandbox.allowCredentials': OPENINGS,
  'sandbox.cpus': LOWER,
  'sandbox.memoryMB': LOWER,
  'sandbox.processes': LOWER,
  'sandbox.timeoutSeconds': LOWER,
  'sandbox.maxOutputMB': LOWER,
  'sandbox.seccompProfile': CHOSEN_CODE,
  'sandbox.apparmorProfile': CHOSEN_CODE,
  'sandbox.runtime': CHOSEN_CODE,
  'chat.provider': never(IS_DESTINATION),
  'chat.model': never(IS_DESTINATION),
  'chat.baseUrl': never(IS_DESTINATION),
  'chat.apiKeyEnv': never('it decides which secret is sent'),
  'chat.contextWindow': never('it belongs to your model'),
  'chat.reasoning': never('it belongs to your model'),
  'chat.mode': among('balanced', 'strict'),
  'chat.tools': CHAT_TOOLS,
  'chat.maxSteps': LOWER,
  'chat.mcpServers': never(RUNS_CODE),
  'approvals.waitSeconds': never(IS_SHARED),
  'approvals.expireMinutes': never<number>(IS_SHARED, [LOWER.summary[1], LOWER.impose]),
  'approvals.notify': never(IS_SHARED),
  'approvals.ntfy': never(IS_DESTINATION),
  // It is taken whole, so that one party's headers never go to the other's endpoint.
  export: never(IS_DESTINATION, ['Replaces yours as a whole', replace]),
  // Turning undo on lets deletions pass that would have asked, so neither value is the stricter.
  undo: never(IS_SHARED),
  resident: never(IS_SHARED),
  'anchor.refreshIntervalMinutes': SET_AFTER_TRUST,
  'anchor.goals': ADDED_AFTER_TRUST,
  'anchor.priorities': ADDED_AFTER_TRUST,
  'anchor.constraints': { ...ADDED_AFTER_TRUST, summary: ['Added after trust', 'Added'], impose: union },
  'anchor.context': {
    ...ADDED_AFTER_TRUST,
    loosen: (current: string, written: string) =>
      current.includes(written) ? current : `${current} ${written}`.trim(),
    impose: undefined,
  },
  'anchor.goalCategories': ADDED_AFTER_TRUST,
  'anchor.projects': never('it is about other folders'),
  'anchor.categories': ADDED_AFTER_TRUST,
  'anchor.onDrift': among('warn', 'ask'),
  'monitoring.alertOnUnverifiedTier1': never<boolean>(IS_SHARED, [ON.summary[1], ON.impose]),
  'monitoring.maxActionsBeforeAnchor': SET_AFTER_TRUST,
  'monitoring.deleteLogsAfterDays': never<number>(IS_SHARED, [
    'The log is kept at least this long; 0 is for ever',
    (current, written) => (current === 0 || written === 0 ? 0 : Math.max(current, written)),
  ]),
  'monitoring.logRetentionDays': never('it has no effect'),
};

export function mergeOf(key: string): Merge {
  return MERGES[key] ?? never('Carapace does not know how to merge it');
}
