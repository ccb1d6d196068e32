/** Lists inside each other, as JSON text. */
export const nestedJson = (depth) => `${'['.repeat(depth)}${']'.repeat(depth)}`;
