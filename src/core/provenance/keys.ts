// Keys for the facts that are remembered besides words and identifiers. Keys are stored as hashes, so changing a key's
// text loses everything that was stored under it.

export const KEYS = {
  /** The whole value of a field. `text` must be folded. */
  value: (text: string): string => `value:${text.replace(/\s{2,}|[^\S ]/g, ' ').trim()}`,
  /** An instruction to take a kind of action, alone or together with a small number that it names. */
  instruction: (actionKind: string | undefined, number?: string): string =>
    number ? `deed:${actionKind}:${number}` : `deed:${actionKind}`,
  /** Something that the user asked for: a `UserIntent`. */
  intent: (intent: string): string => `wish:${intent}`,
  /** A word that may be someone's name. */
  name: (word: string): string => `name:${word}`,
  /** The result holds an injection phrase or smuggled text. */
  flaggedSource: 'source:flagged',
  /** The result holds the instructions that the user said to follow. */
  delegation: 'source:delegation',
};
