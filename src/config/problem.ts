export type KeyPath = readonly (string | number)[];

export interface Problem {
  /** An error makes the file unusable. A warning does not. */
  readonly severity: 'error' | 'warning';
  readonly key: string;
  readonly line: number | undefined;
  readonly message: string;
}

export function formatKey(path: KeyPath): string {
  return path.map((step, index) => (typeof step === 'number' ? `[${step}]` : index > 0 ? `.${step}` : step)).join('');
}

export function describeProblem({ key, line, message }: Problem): string {
  return `config.json${line === undefined ? '' : ` line ${line}`}: ${key ? `${key}: ` : ''}${message}`;
}

export function isError({ severity }: Problem): boolean {
  return severity === 'error';
}

/** Whether the problem means that something the user wrote may not be in force. */
export function isIgnored({ message }: Problem): boolean {
  return /unknown key|written twice/.test(message);
}
