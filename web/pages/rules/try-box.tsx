import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../src/core/text/display.ts';
import type { Changes } from '../../../src/engine/settings/config-form.ts';
import { Card } from '../../parts/card.tsx';
import { Select, TextField } from '../../parts/controls.tsx';
import { Findings } from '../../parts/findings.tsx';
import { Badge, ErrorNotice, signOf, UntrustedText } from '../../parts/text.tsx';
import { type Output, post } from '../../state/api.ts';
import { draft, useSetting } from '../../state/draft.ts';
import { type Fetched, useDebounced } from '../../state/live.ts';

const EXAMPLES: Readonly<Record<string, string>> = {
  shell_command: 'git push --force',
  send_email: 'name@example.com',
  make_purchase: 'shop.example',
  browse_new_domain: 'https://example.com',
};

export function TryBox({ changes, types }: { changes: Changes; types: readonly string[] }): VNode {
  const currency = useSetting<string>('security.spendingLimits.currency').value;
  const [action, setAction] = useState({ type: 'shell_command', target: '', description: '', amount: '' });
  const [{ data, error }, setResult] = useState<Fetched<Output<'try'>>>({});
  const debouncedAction = useDebounced(action, 200);
  const version = draft.value.form?.version;
  useEffect(() => {
    const { type, target, description, amount } = debouncedAction;
    let isCurrent = version !== undefined;
    const show = (result: Fetched<Output<'try'>>): void => void (isCurrent && setResult(result));
    const more = type === 'shell_command' ? {} : { description, amount: amount.trim() || undefined };
    if (target.trim() === '') show({});
    else
      post('try', { changes, type, target, ...more }).then(
        (result) => show({ data: result }),
        (failure) => show({ error: messageOf(failure) }),
      );
    return () => {
      isCurrent = false;
    };
  }, [debouncedAction, changes, version]);
  const bind = (key: keyof typeof action): { value: string; onChange(value: string): void } => ({
    value: action[key],
    onChange: (value) => setAction({ ...action, [key]: value }),
  });
  const isCommand = action.type === 'shell_command';
  return (
    <Card title="Try it" about="Judged by the rules as they stand here, saved or not. Nothing is run or logged.">
      <Select
        label="Kind of action"
        options={types.map((type) => [type, type.replaceAll('_', ' ')] as const)}
        {...bind('type')}
      />
      <TextField
        label={isCommand ? 'Command to try' : 'Target to try'}
        placeholder={EXAMPLES[action.type]}
        {...bind('target')}
      />
      {!isCommand && (
        <div class="fields">
          <TextField label="Description" {...bind('description')} />
          <TextField label={`Amount (${signOf(currency)})`} isNumber {...bind('amount')} />
        </div>
      )}
      <ErrorNotice error={error} />
      <div role="status" class="stack">
        {data && (
          <>
            <p>
              <Badge label={data.unsaved.verdict} />{' '}
              {data.unsaved.observed && `Observe mode: it would be ${data.unsaved.observed}. `}
              {data.saved.verdict !== data.unsaved.verdict
                ? `With the saved rules: ${data.saved.verdict}.`
                : data.unsaved.findings.length === 0 && 'No rule objects.'}
            </p>
            <Findings findings={data.unsaved.findings} />
            {isCommand && (
              <small class="muted breaks">
                As if run in <UntrustedText text={data.folder} />
              </small>
            )}
          </>
        )}
      </div>
    </Card>
  );
}
