import { onTestFinished } from 'vitest';
import { inHome, writeFile } from './carapace.js';

/** Until the test ends, the home shows that someone has `carapace approve` open. */
export function watchQueue() {
  writeFile(inHome('approver'));
  const timer = setInterval(() => writeFile(inHome('approver')), 100);
  onTestFinished(() => clearInterval(timer));
}
