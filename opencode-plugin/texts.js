/** What the model reads in place of a text that Carapace failed to check. */
export function withheld(error) {
  return `This result is withheld, since Carapace could not check it. The call may have run. ${error.message}`;
}

export function withNote(text, note) {
  return note ? `${text}\n\n${note}` : text;
}

/** A part of a message that the model reads and the user does not see. Parts are ordered by id, so this one comes last. */
export function hiddenPart({ id: messageID, sessionID }, parts, text) {
  const lastId =
    parts
      .map(({ id }) => id)
      .sort()
      .at(-1) ?? `prt_${messageID}`;
  return { id: `${lastId}c`, messageID, sessionID, type: 'text', synthetic: true, text };
}
