import emailAddresses from 'email-addresses';

/**
 * Parses a mail address with the full RFC grammar. It has its own file so that a hook loads the parser only when
 * needed.
 */
export function parseAddress(input: string): ReturnType<typeof emailAddresses.parseOneAddress> {
  return emailAddresses.parseOneAddress({ input, rfc6532: true });
}
