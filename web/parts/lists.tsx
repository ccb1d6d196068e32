import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { useSetting } from '../state/draft.ts';
import { LabelledField } from './controls.tsx';
import { UntrustedText } from './text.tsx';

interface ListProps {
  label: string;
  value: readonly string[];
  onChange(value: string[]): void;
  hint?: string | undefined;
  fault?: string | undefined;
  placeholder?: string | undefined;
  /** `chips` suits short entries and `lines` suits sentences. `ranked` adds buttons to reorder them. */
  variant?: 'chips' | 'lines' | 'ranked';
}

const MAX_SHOWN = 60;

/** Text that is typed but not yet added is added when the input loses focus, so that a save cannot miss it. */
export function ListEditor({ value, onChange, placeholder, variant = 'chips', ...label }: ListProps): VNode {
  const [typed, setTyped] = useState('');
  const [search, setSearch] = useState('');
  const input = useRef<HTMLInputElement>(null);
  const add = (text: string): void => {
    const entries = text
      .split(/\r?\n/)
      .map((line) => line.trim())
      .filter(Boolean);
    if (entries.length > 0) onChange([...new Set([...value, ...entries])]);
    setTyped('');
  };
  const remove = (entry: string): void => {
    onChange(value.filter((other) => other !== entry));
    input.current?.focus();
  };
  const move = (index: number, to: number): void => {
    if (to >= 0 && to < value.length) onChange(value.toSpliced(index, 1).toSpliced(to, 0, value[index] as string));
  };
  const found =
    value.length > MAX_SHOWN
      ? value.filter((entry) => entry.toLowerCase().includes(search.trim().toLowerCase()))
      : value;
  return (
    <LabelledField {...label}>
      {(ariaProps) => (
        <>
          {found.length > 0 && (
            <ol class={variant}>
              {[...new Set(found.slice(-MAX_SHOWN))].map((entry, index) => (
                <li key={entry}>
                  <UntrustedText text={entry} />
                  {variant === 'ranked' && (
                    <>
                      <button
                        type="button"
                        class="icon"
                        aria-label={`Move up: ${entry}`}
                        aria-disabled={index === 0}
                        onClick={() => move(value.indexOf(entry), value.indexOf(entry) - 1)}
                      >
                        ↑
                      </button>
                      <button
                        type="button"
                        class="icon"
                        aria-label={`Move down: ${entry}`}
                        aria-disabled={index === value.length - 1}
                        onClick={() => move(value.indexOf(entry), value.indexOf(entry) + 1)}
                      >
                        ↓
                      </button>
                    </>
                  )}
                  <button type="button" class="icon" aria-label={`Remove ${entry}`} onClick={() => remove(entry)}>
                    ×
                  </button>
                </li>
              ))}
            </ol>
          )}
          {found.length > MAX_SHOWN && (
            <small class="muted">And {(found.length - MAX_SHOWN).toLocaleString()} more.</small>
          )}
          {value.length > MAX_SHOWN && (
            <input
              type="search"
              aria-label={`Find in ${label.label}`}
              placeholder="Find in this list"
              value={search}
              onInput={({ currentTarget }) => setSearch(currentTarget.value)}
            />
          )}
          <div class="inline">
            <input
              {...ariaProps}
              ref={input}
              type="text"
              value={typed}
              placeholder={placeholder}
              autocomplete="off"
              onInput={({ currentTarget }) => setTyped(currentTarget.value)}
              onBlur={({ currentTarget }) => add(currentTarget.value)}
              // With an input method, Enter confirms the composed word and must not add the entry.
              onKeyDown={({ key, isComposing, keyCode, currentTarget }) =>
                key === 'Enter' && !isComposing && keyCode !== 229 && add(currentTarget.value)
              }
              onPaste={(event) => {
                const text = event.clipboardData?.getData('text') ?? '';
                if (!text.trim().includes('\n')) return;
                event.preventDefault();
                add(text);
              }}
            />
            <button
              type="button"
              aria-label={`Add to ${label.label}`}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => add(typed)}
            >
              Add
            </button>
          </div>
        </>
      )}
    </LabelledField>
  );
}

export function SettingList({
  name,
  ...props
}: Pick<ListProps, 'label' | 'placeholder' | 'hint'> & { name: string }): VNode {
  const { value, set, about, fault } = useSetting<string[]>(name);
  return <ListEditor hint={about} {...props} value={value} onChange={set} fault={fault} />;
}
