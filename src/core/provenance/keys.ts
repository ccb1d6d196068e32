// What is remembered besides words and identifiers. A key is hashed before it is stored, so changing one forgets it.

export const KEYS = {
  /** A whole value of a field. It must be folded. */
  value: (text: string): string => `value:${text.replace(/\s{2,}|[^\S ]/g, ' ').trim()}`,
  /** An order for a kind of action, alone or with the small number that it names. */
  order: (deed: string | undefined, number?: string): string => (number ? `deed:${deed}:${number}` : `deed:${deed}`),
  wish: (wish: string): string => `wish:${wish}`,
  /** A word that may be someone's name. */
  name: (word: string): string => `name:${word}`,
  flagged: 'source:flagged',
  delegation: 'source:delegation',
};
