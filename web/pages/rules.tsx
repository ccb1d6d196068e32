import type { VNode } from 'preact';
import type { ConfigForm } from '../../src/engine/settings/config-form.ts';
import { Card } from '../parts/card.tsx';
import { ConfigPage } from '../parts/config-page.tsx';
import { CheckboxGroup, type Options, Select, SettingField } from '../parts/controls.tsx';
import { SettingList } from '../parts/lists.tsx';
import { describeVerdictChanges, usePreview, VerdictChanges } from '../parts/preview.tsx';
import { Banner, signOf } from '../parts/text.tsx';
import { draft, isDirty, showFaults, useSetting } from '../state/draft.ts';
import { useDebounced } from '../state/live.ts';
import { linkTo } from '../state/route.ts';
import { useStore } from '../state/store.ts';
import { CustomRules, ScopedRules } from './rules/rule-lists.tsx';
import { TryBox } from './rules/try-box.tsx';

const CURRENCY_NAMES = new Intl.DisplayNames('en', { type: 'currency' });
const CURRENCIES: Options = Intl.supportedValuesOf('currency').map((code) => [
  code,
  `${code}: ${CURRENCY_NAMES.of(code)}`,
]);

export function Rules(): VNode {
  const changes = useDebounced(useStore(draft).changes, 300);
  const preview = usePreview(changes, showFaults);
  return (
    <ConfigPage note={preview.data && describeVerdictChanges(preview.data)}>
      {(form) => (
        <div class="with-side">
          <div class="stack side">
            <TryBox changes={changes} types={form.action_types} />
            <Card
              title="What would change"
              about={isDirty() ? undefined : 'Change a rule to see which recent decisions it would flip.'}
            >
              {isDirty() && <VerdictChanges preview={preview} />}
            </Card>
          </div>
          <Sections form={form} />
        </div>
      )}
    </ConfigPage>
  );
}

function Sections({ form }: { form: ConfigForm }): VNode {
  const { value: currency, set, fault } = useSetting<string>('security.spendingLimits.currency');
  const sign = signOf(currency);
  return (
    <div class="stack">
      <Card title="Mode and spending">
        <SettingField name="security.mode" label="Mode" />
        <Select
          label="Currency"
          options={CURRENCIES}
          value={currency}
          onChange={set}
          fault={fault}
          hint="A price in another currency asks. Changing it converts neither the limits nor today's total."
        />
        <div class="fields">
          <SettingField name="security.spendingLimits.warnAbove" label={`Ask above (${sign})`} />
          <SettingField name="security.spendingLimits.perAction" label={`Limit per action (${sign})`} />
          <SettingField name="security.spendingLimits.daily" label={`Daily limit (${sign})`} />
        </div>
      </Card>
      <AccessList name="contacts" title="Contacts" example="name@example.com" />
      <Card title="Repeated messages">
        <div class="fields">
          <SettingField name="security.messageRate.count" label="Messages to one recipient" />
          <SettingField name="security.messageRate.minutes" label="Within (minutes)" />
        </div>
      </Card>
      <AccessList name="domains" title="Domains" example="example.com" />
      <Card title="Blocked action types" about="A ticked type is always blocked, in every tool and inside commands.">
        <SettingChecks name="security.blockedActions" legend="Blocked action types" options={form.action_types} />
      </Card>
      <CustomRules />
      <ScopedRules />
      <AccessList name="commands" title="Commands" example="git push" />
      <AccessList name="tools" title="Tools" example="mcp__mail__*" />
      <Sandbox />
      <Card title="Keys, approvals and injection">
        <div class="fields">
          <SettingField name="security.keyRotationMinutes" label="Key rotation (minutes)" />
          <SettingField name="approvals.waitSeconds" label="An agent waits (seconds)" />
          <SettingField name="approvals.expireMinutes" label="A request expires (minutes)" />
        </div>
        <SettingField name="approvals.notify" label="Notify me" />
        <SettingField name="security.injection.provenance" label="Track where things came from" />
        <SettingField name="security.injection.phrases" label="Look for injected instructions" />
        <details>
          <summary>Switch off built-in rules</summary>
          <SettingChecks
            name="security.disabledRules"
            legend="Built-in rules to switch off"
            options={form.optional_rules.map(({ id, about }) => [id, `\`${id}\` ${about}`] as const)}
          />
        </details>
      </Card>
      <p class="muted">
        For any other key, <a href={linkTo('file')}>edit config.json as text</a>.
      </p>
    </div>
  );
}

function SettingChecks({ name, ...props }: { name: string; legend: string; options: Options }): VNode {
  const { value, set } = useSetting<string[]>(name);
  return <CheckboxGroup {...props} value={value} onChange={set} />;
}

function AccessList({ name, title, example }: { name: string; title: string; example: string }): VNode {
  const key = `security.${name}`;
  const isAllowlist = useSetting<string>(`${key}.mode`).value === 'allowlist';
  const allowed = useSetting<string[]>(`${key}.allowed`).value;
  return (
    <Card title={title}>
      <SettingList name={`${key}.blocked`} label={`Blocked ${name}`} placeholder={example} />
      <SettingField name={`${key}.mode`} label={`Mode for ${name}`} />
      {(isAllowlist || allowed.length > 0) && (
        <SettingList name={`${key}.allowed`} label={`Allowed ${name}`} placeholder={example} />
      )}
      {isAllowlist && allowed.length === 0 && (
        <Banner tone="warn">The allowlist is empty, so all {name} are blocked.</Banner>
      )}
    </Card>
  );
}

function Sandbox(): VNode {
  return (
    <Card
      title="Sandbox"
      about="For `carapace run`, `carapace chat` and the sandbox's MCP tool. A host's own shell does not run in it."
    >
      <div class="fields">
        <SettingField name="sandbox.backend" label="Backend" />
        <SettingField name="sandbox.network" label="Network" />
        <SettingField name="sandbox.image" label="Image" />
      </div>
      <SettingField name="sandbox.required" label="Require a sandbox" />
      <details>
        <summary>Limits and openings</summary>
        <div class="stack">
          <div class="fields">
            <SettingField name="sandbox.timeoutSeconds" label="Time limit (seconds)" />
            <SettingField name="sandbox.memoryMB" label="Memory (MB)" />
            <SettingField name="sandbox.cpus" label="Processors" />
          </div>
          <SettingList name="sandbox.allowedDomains" label="Reachable hosts" />
          <SettingList name="sandbox.readOnlyMounts" label="Readable paths" />
          <SettingList name="sandbox.writableMounts" label="Writable paths" />
        </div>
      </details>
    </Card>
  );
}
