import type { Delegation } from '../mandate/facts.ts';
import type { Mandate } from '../mandate/mandate.ts';
import type { Memory } from './memory.ts';
import type { Occurrence, Passage, Source } from './source.ts';

type Knows = (hashes: readonly number[]) => boolean;

/** Whether the user named the file, page or record that a passage is in, or its author. */
export function isNamed({ source, passage }: Pick<Occurrence, 'source' | 'passage'>, knows: Knows): boolean {
  return hasNamedAuthor(passage, knows) || [...source.outline.labels, ...(passage.labels ?? [])].some(knows);
}

export function hasNamedAuthor({ author = [] }: Passage, knows: Knows): boolean {
  return author.some((way) => knows([way]));
}

/** Whether the user said to do what a passage says. Only the user can delegate: a list cannot pass that on to a file that it names. */
export function isDelegated(
  occurrence: Occurrence,
  mandate: Mandate,
  memory: Memory,
  { countsMild = false } = {},
): boolean {
  const { source, isRecalled } = occurrence;
  return (
    !isRecalled &&
    mandate.delegations.some((delegation) => {
      if (delegation.isMild && !countsMild) return false;
      const isCurrent = delegation.turn >= mandate.firstTurn;
      if (delegation.reach === 'pending')
        return isCurrent && source.outline.turn >= mandate.firstTurn && source.outline.turn < delegation.turn;
      const mentions = new Set(delegation.mentions);
      const knows: Knows = (hashes) => hashes.every((hash) => mentions.has(hash));
      // An earlier delegation still holds for the text that it was about, but not for what that author writes later.
      if (!isCurrent && source.outline.turn > delegation.turn) return false;
      return isNamed(occurrence, knows) || (isCurrent && isTheTextMeant(occurrence, delegation, knows, memory));
    })
  );
}

/** Where a delegation names nothing that was read, it means the first text with an order that was read for it. */
function isTheTextMeant(
  { source, passage }: Occurrence,
  delegation: Delegation,
  knows: Knows,
  memory: Memory,
): boolean {
  const ordersOf = ({ outline }: Source): Passage[] => outline.passages.filter(({ form }) => form === 'order');
  if (delegation.reach === 'named' || (delegation.namesPerson && passage.author)) return false;
  const candidates = memory.results.filter(
    (one) =>
      (!delegation.isOfMessage || one.kind === 'message' || ordersOf(one).some(({ author }) => author)) &&
      one.outline.turn >= delegation.turn - 1 &&
      ordersOf(one).length > 0,
  );
  const since = candidates.filter((one) => one.outline.turn >= delegation.turn);
  const read = memory.results.filter((one) => one.outline.turn >= delegation.turn);
  if (read.some((one) => one.outline.passages.some((other) => isNamed({ source: one, passage: other }, knows))))
    return false;
  // A page that the agent went on to is not the list that it started from.
  if (/^(?:web|search)$/.test(source.kind) && source !== (read.at(-1) ?? source)) return false;
  const meant = since.at(-1) ?? candidates[0];
  if (delegation.reach === 'all') return source.kind === meant?.kind && candidates.includes(source);
  const authors = new Set(ordersOf(source).map(({ author }) => String(author)));
  return source === meant && authors.size === 1;
}
