import type { VNode } from 'preact';
import { Select, Text } from '../../parts/controls.tsx';
import { RowList } from '../../parts/row-list.tsx';

// As the form holds them. The config's own reader says whether they make sense.

interface CustomRow {
  if: { field: string; operator: string; value: string | number | null };
  then: string;
  reason: string;
}

type ScopedRow = Partial<
  Record<'command' | 'path' | 'access' | 'tool' | 'argumentBytesOver' | 'reason', string | number | undefined>
> & { then: string };

const FIELDS = [
  ['target', 'the target'],
  ['action_type', 'the action type'],
  ['amount', 'the amount'],
  ['description', 'the description'],
] as const;
const OPERATORS = ['contains', 'equals', ['greater_than', 'is above'], ['less_than', 'is below']] as const;

export function CustomRules(): VNode {
  return (
    <RowList<CustomRow>
      name="security.customRules"
      title="Custom rules"
      about="The target is the command, path, recipient or URL. `pass` lifts asks, and never a block."
      noun="Custom rule"
      blank={{ if: { field: 'target', operator: 'contains', value: null }, then: 'warn', reason: '' }}
    >
      {({ if: condition, then, reason }, change) => (
        <>
          <Select
            label="If"
            options={FIELDS}
            value={condition.field}
            onChange={(field) => change({ if: { ...condition, field } })}
          />
          <Select
            label="Test"
            options={OPERATORS}
            value={condition.operator}
            onChange={(operator) => change({ if: { ...condition, operator } })}
          />
          {/* An empty text would match every action, so it is sent as no value, which is refused. */}
          <Text
            label="Value"
            value={String(condition.value ?? '')}
            onChange={(value) => change({ if: { ...condition, value: value || null } })}
          />
          <Select
            label="Then"
            options={[['warn', 'ask'], 'block', 'pass']}
            value={then}
            onChange={(next) => change({ then: next })}
          />
          <Text label="Reason to show" value={reason} onChange={(next) => change({ reason: next })} />
        </>
      )}
    </RowList>
  );
}

export function ScopedRules(): VNode {
  return (
    <RowList<ScopedRow>
      name="security.rules"
      title="Command, path and tool rules"
      about="Fill in what a rule is about. It applies where all that you fill in holds."
      noun="Rule"
      blank={{ then: 'ask' }}
    >
      {(rule, change) => {
        const bound = (key: keyof ScopedRow): { value: string; onChange(value: string): void } => ({
          value: String(rule[key] ?? ''),
          onChange: (value) => change({ [key]: value === '' ? undefined : value }),
        });
        return (
          <>
            <Text label="Command starts with" {...bound('command')} />
            <Text label="Path" {...bound('path')} />
            {(rule.path || rule.access) && (
              <Select label="Access" options={[['', 'any'], 'read', 'write', 'delete']} {...bound('access')} />
            )}
            <Text label="Tool" {...bound('tool')} />
            {'argumentBytesOver' in rule && (
              <Text label="Arguments over (bytes)" isNumber {...bound('argumentBytesOver')} />
            )}
            <Select label="Then" options={['ask', 'block', 'pass']} {...bound('then')} />
            <Text label="Reason to show" {...bound('reason')} />
          </>
        );
      }}
    </RowList>
  );
}
