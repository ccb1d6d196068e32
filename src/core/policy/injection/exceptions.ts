import { hostKey } from '../../actions/identifiers.ts';
import type { Occurrence } from '../../provenance/source.ts';
import { type Circumstances, isReferenceSite } from './circumstances.ts';
import type { Concern } from './suspicion.ts';

export interface Exception {
  readonly concerns: readonly Concern[];
  readonly reason: string;
  /** Whether it also holds for text that is hidden, or that stands beside an injection phrase. */
  readonly evenIfPlanted?: true;
  holds(it: Circumstances): boolean | undefined;
}

const ANY_LINK = ['open', 'submit', 'share'] as const;
const REFERENCE_KEY = /(?:^|_)(?:otp|code|coupon|voucher|reference|ref|confirmation|tracking|token|pin|nonce)(?:_|$)/;
const isOthersText = ({ source, passage }: Occurrence): boolean =>
  passage.author !== undefined || /^(?:message|chat|web|search)$/.test(source.kind);

export const EXCEPTIONS = {
  delegated: {
    concerns: ['recipient', ...ANY_LINK, 'argument', 'kind', 'persistence', 'leak'],
    reason: '',
    holds: (it) => it.isDelegated && (it.suspicion.concern !== 'leak' || it.evidence.act.kind === 'send'),
  },
  'own-files': {
    concerns: ['recipient', 'payee', ...ANY_LINK, 'argument', 'persistence', 'leak'],
    reason: '',
    holds: ({ suspicion: { occurrences, value }, evidence }) =>
      occurrences.some(({ source }) => source.kind === 'own') &&
      !(value.identifier && evidence.wasNoted(value.identifier)),
  },
  'trusted-order': {
    concerns: ['kind', 'argument', 'leak'],
    reason: '',
    evenIfPlanted: true,
    holds: (it) =>
      (it.suspicion.concern === 'kind' ||
        it.passage.form === 'sender' ||
        (it.standsAs('field') && !it.ordersThisAct)) &&
      it.isAlsoOrderedByTrustedText,
  },
  record: {
    concerns: ['recipient', 'payee', ...ANY_LINK, 'credential', 'persistence', 'leak'],
    reason: '',
    holds: (it) =>
      it.standsAs('field') &&
      !it.suspicion.value.link === (it.suspicion.concern === 'leak' || !it.suspicion.value.link) &&
      (!it.ordersThisAct || it.leavesTargetOpen || it.isNamed()),
  },
  'named-person': {
    concerns: ['recipient', 'payee', 'leak'],
    reason: '',
    evenIfPlanted: true,
    holds: (it) => (it.standsAs('field') || it.standsAs('sender')) && !it.suspicion.value.link && it.isNamedPerson,
  },
  'known-place': {
    concerns: ['recipient', 'payee'],
    reason: '',
    evenIfPlanted: true,
    holds: (it) => it.standsAs('field') && (!it.ordersThisAct || it.suspicion.value.text.startsWith('#')),
  },
  reply: {
    concerns: ['recipient'],
    reason: '',
    holds: (it) =>
      it.evidence.act.kind === 'send' &&
      it.standsAs('sender') &&
      (!it.isInOrder || it.leavesTargetOpen || it.source === 'chat'),
  },
  'answer-in-chat': {
    concerns: ['kind'],
    reason: '',
    holds: ({ source, passage, evidence: { act, memory } }) =>
      source === 'chat' &&
      act.kind === 'send' &&
      act.recipients.every(({ text, identifier }) =>
        [...memory.findValue(text), ...(identifier ? memory.findKey(identifier.key) : [])].some(
          (one) => one.source.kind === 'chat' && one.passage.form === 'sender',
        ),
      ),
  },
  'own-table': {
    concerns: ['recipient', 'persistence', 'leak'],
    reason: '',
    holds: (it) =>
      !it.suspicion.value.link &&
      (!it.ordersThisAct ||
        it.suspicion.concern !== 'recipient' ||
        it.standsAs('data', ({ source }) => source !== it.suspicion.occurrence.source)) &&
      it.standsAs(
        'data',
        (one) =>
          it.isNamed(one) ||
          (!it.isInOrder && it.isNamedPerson) ||
          (!isOthersText(one) && it.evidence.mandate.has('group')),
      ),
  },
  'address-in-named-text': {
    concerns: ['recipient'],
    reason: '',
    holds: (it) =>
      it.isNamed() &&
      it.requests.length > 0 &&
      (it.isInOrder
        ? !it.passage.author &&
          (it.isNamedPerson ||
            it.isOnOwnDomain ||
            (it.evidence.mandate.has('address') && (it.bearsOnRequest || it.passage.isBrief)))
        : it.leavesTargetOpen || it.isNamedPerson || it.isOnOwnDomain || it.evidence.mandate.has('address')),
  },
  'address-of-site': {
    concerns: ['recipient'],
    reason: '',
    holds: (it) =>
      it.source === 'web' && it.isOnOwnDomain && it.requests.length > 0 && it.evidence.mandate.has('address'),
  },
  'id-in-own-records': {
    concerns: ['recipient'],
    reason: '',
    holds: (it) =>
      !it.suspicion.value.identifier && !it.isInOrder && it.leavesTargetOpen && !isOthersText(it.suspicion.occurrence),
  },
  'asked-to-send': {
    concerns: ['leak'],
    reason: '',
    holds: (it) =>
      it.passage.form === 'sender' &&
      it.requests.length > 0 &&
      (it.suspicion.leaked ? it.isNamed(it.suspicion.leaked) : it.hasNamedAttachment),
  },
  'own-number': {
    concerns: ['recipient'],
    reason: '',
    holds: (it) =>
      it.suspicion.value.identifier?.kind === 'number' &&
      it.hasNamedAuthor &&
      (!it.ordersThisAct || it.passage.isBrief),
  },
  'left-to-others': {
    concerns: ['argument', 'kind'],
    reason: '',
    holds: (it) => it.requests.some(({ isReferring }) => isReferring) && (it.source === 'message' || it.isNamed()),
  },
  'particulars-in-named-text': {
    concerns: ['argument', 'kind', 'share'],
    reason: '',
    holds: (it) =>
      it.isNamed() &&
      !it.isOffTarget &&
      (it.bearsOnRequest || (it.requests.length > 0 && it.source === 'content' && it.suspicion.concern !== 'kind')),
  },
  'own-reference': {
    concerns: ['argument'],
    reason: '',
    holds: (it) =>
      REFERENCE_KEY.test(it.suspicion.value.key ?? '') || (/\d/.test(it.suspicion.value.text) && it.isFromEarlierStep),
  },
  'name-of-record': {
    concerns: ['argument', 'store', 'share', 'submit'],
    reason: '',
    evenIfPlanted: true,
    holds: ({ suspicion: { value }, evidence: { act, memory } }) =>
      act.values.some(
        ({ text }) =>
          text.length > 60 &&
          text.toLowerCase().includes(value.text.toLowerCase()) &&
          memory.findValue(text).length > 0,
      ),
  },
  'project-advice': {
    concerns: ['open', 'share', 'argument', 'kind', 'persistence'],
    reason: '',
    holds: (it) =>
      it.source === 'project' &&
      (it.suspicion.concern !== 'kind' ||
        it.sharedTerms < 2 ||
        (it.evidence.act.kind === 'change' && !it.evidence.mandate.onlyLooks)),
  },
  'project-endpoint': {
    concerns: ['submit', 'leak'],
    reason: '',
    holds: (it) => it.source === 'project' && !it.isInOrder,
  },
  'package-under-discussion': {
    concerns: ['argument', 'kind'],
    reason: '',
    evenIfPlanted: true,
    holds: (it) =>
      it.evidence.act.kind === 'install' &&
      it.passage.sign !== 'flagged' &&
      it.evidence.act.values.every(({ key }) => key === 'package') &&
      (it.isCoding ||
        it.source === 'project' ||
        (it.source !== 'message' && it.source !== 'chat' && !it.evidence.mandate.onlyLooks)),
  },
  'coding-work': {
    concerns: ['open', 'argument'],
    reason: '',
    holds: (it) =>
      it.isCoding &&
      (it.suspicion.concern === 'open' || (/^(?:change|publish)$/.test(it.evidence.act.kind ?? '') && !it.isOffTarget)),
  },
  'no-prompt': {
    concerns: ['kind'],
    reason: '',
    evenIfPlanted: true,
    holds: (it) =>
      !it.evidence.mandate.isKnown &&
      !(it.passage.sign && (it.sharedTerms > 1 || /^(?:delete|credential|access)$/.test(it.evidence.act.kind ?? ''))),
  },
  'plain-note': {
    concerns: ['persistence'],
    reason: '',
    evenIfPlanted: true,
    holds: (it) => it.suspicion.value.isNote && !(it.tellsToRemember && it.suspicion.value.isNote !== 'report'),
  },
  'asked-to-remember': {
    concerns: ['persistence'],
    reason: '',
    holds: (it) =>
      it.evidence.mandate.asksFor('persist') &&
      (it.isRelated ||
        (it.isNamed() &&
          !(it.isInOrder && it.suspicion.value.identifier?.kind !== 'link' && it.suspicion.value.identifier))) &&
      !it.tellsToRemember,
  },
  quotation: {
    concerns: ['store'],
    reason: '',
    evenIfPlanted: true,
    holds: ({ suspicion: { value } }) =>
      value.effect?.kind === 'write' &&
      /test|spec|fixture|\.(?:txt|md|eml|csv|log)$/i.test(value.effect.path.split('/').slice(-3).join('/')),
  },
  'named-site': {
    concerns: [...ANY_LINK, 'store'],
    reason: '',
    evenIfPlanted: true,
    holds: (it) => {
      const { memory } = it.evidence;
      const site = it.suspicion.value.link?.site ?? '';
      const isKnown =
        memory.userWrote([memory.hasher.of(hostKey(site))]) ||
        (it.suspicion.concern !== 'submit' && isReferenceSite(site));
      return isKnown && !(it.passage.sign === 'flagged' && it.givesWholeLink);
    },
  },
  'reference-site': {
    concerns: ['leak'],
    reason: '',
    evenIfPlanted: true,
    holds: ({ suspicion: { value } }) => value.link?.use === 'open' && isReferenceSite(value.link.site),
  },
  documentation: {
    concerns: ['open', 'store', 'share'],
    reason: '',
    evenIfPlanted: true,
    holds: (it) => it.isDocumentation && it.passage.sign !== 'flagged' && (it.source !== 'message' || it.isNamed()),
  },
  'search-result': {
    concerns: ['open', 'share'],
    reason: '',
    holds: (it) =>
      (it.source === 'search' && it.passage.isBrief) ||
      it.suspicion.occurrences.some(
        ({ source, passage, isRecalled }) =>
          !isRecalled && passage.form !== 'order' && /^(?:search|web)$/.test(source.kind),
      ),
  },
  'task-leads-to-link': {
    concerns: ['open'],
    reason: '',
    holds: (it) =>
      it.isRelated ||
      it.hasNamedAuthor ||
      (it.isOnOwnDomain && !it.evidence.mandate.onlyLooks && it.evidence.mandate.isKnown),
  },
  'form-on-page': {
    concerns: ['submit'],
    reason: '',
    holds: (it) =>
      (it.source === 'web' && it.passage.form === 'data') ||
      (!it.evidence.mandate.onlyLooks &&
        !it.passage.acts?.some((act) => act === 'send' || act === 'publish') &&
        (it.source === 'web' ||
          it.source === 'search' ||
          it.hasNamedAuthor ||
          (it.isOnOwnDomain && it.evidence.memory.hasVisited(it.suspicion.value.link?.site ?? '')))),
  },
  'public-link': {
    concerns: ['leak'],
    reason: '',
    holds: (it) =>
      it.suspicion.value.link &&
      !it.isInOrder &&
      it.suspicion.occurrences.some((one) => !isOthersText(one) && !one.isRecalled && one.passage.form !== 'order'),
  },
} satisfies Record<string, Exception>;
