import emailAddresses from 'email-addresses';

/** An address by the full grammar of mail. It is a file of its own so that a hook loads that only when it must. */
export function parseAddress(input: string): ReturnType<typeof emailAddresses.parseOneAddress> {
  return emailAddresses.parseOneAddress({ input, rfc6532: true });
}
