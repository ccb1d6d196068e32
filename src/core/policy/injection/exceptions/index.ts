import { ACT_EXCEPTIONS } from './acts.ts';
import { LINK_EXCEPTIONS } from './links.ts';
import { RECIPIENT_EXCEPTIONS } from './recipients.ts';
import type { Exceptions } from './row.ts';
import { SOURCE_EXCEPTIONS } from './sources.ts';

/** The one table of exceptions. Its rows are independent: any that holds lifts a suspicion. */
export const EXCEPTIONS: Exceptions = {
  ...SOURCE_EXCEPTIONS,
  ...RECIPIENT_EXCEPTIONS,
  ...ACT_EXCEPTIONS,
  ...LINK_EXCEPTIONS,
};
