import { Refusal } from './refusal.ts';

/**
 * Expands `${NAME}` and `${NAME:-default}`. The error for an unset variable names the text's `purpose`, and never
 * quotes a value, which may be secret.
 */
export function withVariables(
  template: string,
  env: Readonly<Record<string, string | undefined>>,
  purpose: string,
): string {
  return template.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_whole, name: string, fallback: string | undefined) => {
    const value = fallback === undefined ? env[name] : env[name] || fallback;
    if (value === undefined) throw new Refusal(`${purpose} needs the variable ${name}, which is not set`);
    return value;
  });
}

export function headerValue(name: string, template: string, env: Readonly<Record<string, string | undefined>>): string {
  const value = withVariables(template, env, `the header ${name}`).trim();
  if (!/^[\t -~]*$/.test(value)) throw new Refusal(`the header ${name} holds a character that HTTP does not allow`);
  return value;
}
