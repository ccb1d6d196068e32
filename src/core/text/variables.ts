import { Refusal } from './refusal.ts';

/** Fills in `${NAME}` and `${NAME:-default}`. Its error names `what` the text is for, and never quotes a value. */
export function withVariables(
  template: string,
  env: Readonly<Record<string, string | undefined>>,
  what: string,
): string {
  return template.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_whole, name: string, otherwise: string | undefined) => {
    const value = otherwise === undefined ? env[name] : env[name] || otherwise;
    if (value === undefined) throw new Refusal(`${what} needs the variable ${name}, which is not set`);
    return value;
  });
}

export function headerValue(name: string, template: string, env: Readonly<Record<string, string | undefined>>): string {
  const value = withVariables(template, env, `the header ${name}`).trim();
  if (!/^[\t -~]*$/.test(value)) throw new Refusal(`the header ${name} holds a character that HTTP does not allow`);
  return value;
}
