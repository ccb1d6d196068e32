import type { ComponentChildren, VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { useSetting } from '../state/draft.ts';
import { Card } from './card.tsx';
import { ErrorNotice } from './text.tsx';

interface Props<Item> {
  /** The config key. */
  name: string;
  title: string;
  about: string;
  noun: string;
  blank: Item;
  children(item: Item, change: (parts: Partial<Item>) => void): ComponentChildren;
}

/** A list of objects in the config, each edited in a row of its own. */
export function RowList<Item>({ name, title, about, noun, blank, children }: Props<Item>): VNode {
  const { value, set, fault } = useSetting<Item[]>(name);
  const rows = useRef<HTMLDivElement>(null);
  const focus = (selector: string): number =>
    requestAnimationFrame(() => rows.current?.querySelector<HTMLElement>(selector)?.focus());
  return (
    <Card title={title} about={about}>
      <div ref={rows} class="stack">
        {value.map((item, index) => (
          <fieldset key={index} class="row">
            <legend>
              {noun} {index + 1}
            </legend>
            {children(item, (parts) => set(value.with(index, { ...item, ...parts })))}
            <button
              type="button"
              class="icon"
              aria-label={`Remove ${noun.toLowerCase()} ${index + 1}`}
              onClick={() => {
                set(value.toSpliced(index, 1));
                focus('.add');
              }}
            >
              ×
            </button>
          </fieldset>
        ))}
        <ErrorNotice
          error={fault?.replace(/[\w.]+\[(\d+)\][\w.]*: /g, (_, index) => `${noun} ${Number(index) + 1}: `)}
        />
        <div>
          <button
            type="button"
            class="add"
            onClick={() => {
              set([...value, blank]);
              focus('fieldset:last-of-type :is(select, input)');
            }}
          >
            Add a {noun.toLowerCase()}
          </button>
        </div>
      </div>
    </Card>
  );
}
