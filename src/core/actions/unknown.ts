// Text that is known only when a command runs is stood in for by one of these marks. They are Unicode noncharacters, so
// they travel through variables, pipes and nested scripts like any other text, and keep saying where it came from.

export const UNKNOWN = '\uFDD0';
export const DOWNLOADED = '\uFDD1';
export const SECRET = '\uFDD2';
/** A local file's content, or a tool's shell set-up. Running it is like running any script. */
export const LOCAL = '\uFDD3';

/** All the environment's variables, secrets perhaps among them. */
export const ENVIRONMENT = '\uFDD4';

const MARKS = /[\uFDD0-\uFDD4]+/g;

export function isKnown(text: string): boolean {
  return !/[\uFDD0-\uFDD4]/.test(text);
}

export function replaceUnknown(text: string, replacement: string): string {
  return text.replace(MARKS, replacement);
}

/** What a program makes of these inputs, when all that is known is that it may pass them on. */
export function derivedFrom(...inputs: readonly string[]): string {
  return (
    UNKNOWN + [DOWNLOADED, SECRET, ENVIRONMENT].filter((mark) => inputs.some((input) => input.includes(mark))).join('')
  );
}
