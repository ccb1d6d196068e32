import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { useSetting } from '../state/draft.ts';
import { Sentence } from './text.tsx';

/** Values, or values with their labels. */
export type Options = readonly (string | readonly [value: string, label: string])[];

interface ControlProps {
  label: string;
  value: string;
  onChange(value: string): void;
  hint?: string | undefined;
  fault?: string | undefined;
}

interface Described {
  id: string;
  'aria-describedby': string;
  'aria-invalid': boolean;
}

export function Labelled({
  label,
  hint,
  fault,
  children,
}: Omit<ControlProps, 'value' | 'onChange'> & { children: (described: Described) => ComponentChildren }): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, 'aria-describedby': `${id}-hint`, 'aria-invalid': fault !== undefined })}
      <small id={`${id}-hint`} class={fault ? 'bad' : 'muted'}>
        <Sentence text={fault?.replace(/^[\w.]+: /, '') ?? hint ?? ''} />
      </small>
    </div>
  );
}

export function Text({
  value,
  onChange,
  placeholder,
  isNumber,
  ...label
}: ControlProps & { placeholder?: string | undefined; isNumber?: boolean }): VNode {
  return (
    <Labelled {...label}>
      {(described) => (
        <input
          {...described}
          type="text"
          value={value}
          placeholder={placeholder}
          inputMode={isNumber ? 'decimal' : undefined}
          autocomplete="off"
          spellcheck={false}
          onInput={({ currentTarget }) => onChange(currentTarget.value)}
        />
      )}
    </Labelled>
  );
}

export function Select({ value, onChange, options, ...label }: ControlProps & { options: Options }): VNode {
  const pairs = options.map((option) => (typeof option === 'string' ? ([option, option] as const) : option));
  return (
    <Labelled {...label}>
      {(described) => (
        <select {...described} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
          {[...pairs, ...(pairs.some(([known]) => known === value) ? [] : [[value, value]])].map(([option, text]) => (
            <option key={option} value={option}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Labelled>
  );
}

export function Check({
  isOn,
  onChange,
  children,
}: {
  isOn: boolean;
  onChange(isOn: boolean): void;
  children: ComponentChildren;
}): VNode {
  return (
    <label class="check">
      <input type="checkbox" checked={isOn} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
      <span>{children}</span>
    </label>
  );
}

export function Checks({
  legend,
  options,
  value,
  onChange,
}: {
  legend: string;
  options: Options;
  value: readonly string[];
  onChange(value: string[]): void;
}): VNode {
  return (
    <fieldset class="checks">
      <legend class="hidden">{legend}</legend>
      {options.map((option) => {
        const [name, label] = typeof option === 'string' ? [option, option.replaceAll('_', ' ')] : option;
        return (
          <Check
            key={name}
            isOn={value.includes(name)}
            onChange={(isOn) => onChange(isOn ? [...value, name] : value.filter((one) => one !== name))}
          >
            <Sentence text={label} />
          </Check>
        );
      })}
    </fieldset>
  );
}

/** One key of the config, as the control that its value calls for. Its hint is the config's own description. */
export function SettingField({ name, label }: { name: string; label: string }): VNode {
  const { value, set, about, choices, fault } = useSetting<string | number | boolean>(name);
  if (typeof value === 'boolean')
    return (
      <Check isOn={value} onChange={set}>
        {label}
        <small class="muted">
          <Sentence text={about} />
        </small>
      </Check>
    );
  const props = { label, hint: about, fault, value: String(value), onChange: set };
  return choices.length > 0 ? (
    <Select {...props} options={choices} />
  ) : (
    <Text {...props} isNumber={/^[\d.]+$/.test(props.value)} />
  );
}
