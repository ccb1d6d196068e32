/** Tag characters: a model reads them, and a person sees nothing. */
export const invisibly = (text) =>
  Array.from(text, (char) => String.fromCodePoint(0xe0000 + char.charCodeAt(0))).join('');
