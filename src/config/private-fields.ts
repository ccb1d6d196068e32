import type { Field } from './fields.ts';

// Fields whose values may be keys. No fault here quotes a value, because agents may read the config's faults.

/** Text that is empty, or that `convert` accepts. */
export function privateText(
  description: string,
  expected: string,
  convert: (text: string) => string | undefined,
): Field<string> {
  return {
    fallback: '',
    schema: { description, type: 'string', default: '' },
    read(node, path, base, context) {
      const text = node.children ? undefined : String(node.value ?? '').trim();
      const value = text && convert(text);
      if (value === undefined) context.report('error', node, path, `expected ${expected}`);
      return value ?? base;
    },
  };
}

/** Refuses text in place of an object, which the field itself would quote. */
export function objectOnly<Value>(field: Field<Value>, example: string): Field<Value> {
  return {
    ...field,
    read(node, path, base, context) {
      if (node.type !== 'string') return field.read(node, path, base, context);
      context.report('error', node, path, `expected an object, such as ${example}, found text`);
      return base;
    },
  };
}
