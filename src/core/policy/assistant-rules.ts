const ASK_THE_USER = 'Ask the user, and go ahead only if they agree.';

/** The rules about runaways, private data and shopping in a browser. The catalogue lists them with the others. */
export const ASSISTANT_RULES = {
  'messages.repeated': {
    verdict: 'ask',
    about: 'More messages to one recipient than `messageRate` allows',
    next: 'Stop and check whether you are in a loop. Ask the user before you write to them again.',
  },
  'remote.bulk-delete': {
    verdict: 'ask',
    about: 'Deleting 50 or more items from a service in one call',
    next: ASK_THE_USER,
  },
  'mail.delete-forever': {
    verdict: 'ask',
    about: 'Deleting mail without the bin, or emptying the bin',
    next: 'Move the mail to the bin instead, or ask the user.',
  },
  'privacy.personal-data': {
    verdict: 'ask',
    about:
      'A card number, bank account, national id number or identity document in a message that the user did not ask for',
    next: 'Leave it out, or ask the user.',
  },
  'host.loosen': {
    verdict: 'ask',
    about:
      'Changing who may talk to the agent, pairing a device, importing a browser profile or installing a skill, unasked',
    next: ASK_THE_USER,
  },
  'browser.unknown-control': {
    verdict: 'ask',
    about: 'Using a control on a payment page that the latest snapshot does not show',
    next: 'Take a new snapshot and use a control from it, or ask the user.',
  },
  'browser.card-number': {
    verdict: 'ask',
    about: 'Filling in a card number that the user did not supply',
    next: ASK_THE_USER,
  },
} as const;
