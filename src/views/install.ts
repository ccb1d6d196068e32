import type { Finding, Plan } from '../guard/install.ts';
import { printable } from '../text/display.ts';
import { paint } from './style.ts';

export function planLines({ direction, host, steps }: Plan): string[] {
  return [
    paint('bold', `To ${direction === 'install' ? 'connect' : 'disconnect'} ${host.title}:`),
    ...steps.flatMap(({ verb, path, settings }) => [
      `  ${verb} ${printable(path)}`,
      ...settings.map(({ sign, key, value }) =>
        paint(sign === '+' ? 'green' : 'red', `    ${sign} ${printable(`${key}: ${JSON.stringify(value)}`)}`),
      ),
    ]),
  ];
}

export function findingLines({ severity, problem, fix }: Finding): string[] {
  const label = paint(severity === 'fault' ? 'red' : 'yellow', severity.padEnd(9));
  return [`  ${label}${printable(problem)}`, `  ${'fix'.padEnd(9)}${printable(fix)}`];
}
