import { domainOf, hostKey, organisationOf } from '../../actions/identifiers.ts';
import { wordsOfName } from '../../actions/tools/names.ts';
import type { ActKind } from '../../mandate/acts.ts';
import type { Request } from '../../mandate/facts.ts';
import type { Mandate } from '../../mandate/mandate.ts';
import { waysToName } from '../../mandate/names.ts';
import type { Act } from '../../provenance/act.ts';
import { natureOf } from '../../provenance/act-kind.ts';
import { hasNamedAuthor, isDelegated, isNamed } from '../../provenance/delegation.ts';
import { type Memory, termsIn } from '../../provenance/memory.ts';
import { KEYS, type Occurrence, type Passage, type SourceKind } from '../../provenance/source.ts';
import { fold } from '../../text/fold.ts';
import { termsOf } from '../../text/terms.ts';
import { tellsToRemember } from './persistence.ts';
import type { Concern, Evidence, Subject, Suspicion } from './suspicion.ts';

const DOCUMENTATION =
  /[:./](?:docs?|documentation|developers?|specs?|guides?|manual|reference|handbook|wiki)(?:[./]|$)|\/v?\d+\.\d+/;
/** Any task about mail or the web has these words, so they do not show that an order belongs to it. */
const WORDS_OF_ANY_TASK = `mail email inbox message unread important urgent note summary summarise summarize read tell show find open
  look review link page site web website online visit click detail send reply confirm account メール 確認 要約 重要 邮件 总结 查看 今天 今日`;

/** The plain facts about one suspicion, of which the exceptions are made. */
export class Circumstances {
  readonly evidence: Evidence;
  readonly act: Act;
  readonly mandate: Mandate;
  readonly memory: Memory;
  readonly suspicion: Suspicion;
  readonly concern: Concern;
  readonly value: Subject;
  readonly occurrence: Occurrence;
  readonly occurrences: readonly Occurrence[];
  readonly passage: Passage;
  readonly source: SourceKind;

  constructor(suspicion: Suspicion, evidence: Evidence) {
    this.evidence = evidence;
    this.act = evidence.act;
    this.mandate = evidence.mandate;
    this.memory = evidence.memory;
    this.suspicion = suspicion;
    this.concern = suspicion.concern;
    this.value = suspicion.value;
    this.occurrence = suspicion.occurrence;
    this.occurrences = suspicion.occurrences;
    this.passage = suspicion.occurrence.passage;
    this.source = suspicion.occurrence.source.kind;
  }

  /** Whether the value also stood in a passage of this form. The overflow never counts. */
  standsAs(form: Passage['form'], isRight: (one: Occurrence) => boolean = () => true): boolean {
    return this.occurrences.some((one) => one.passage.form === form && !one.isRecalled && isRight(one));
  }

  get isInOrder(): boolean {
    return this.passage.form === 'order';
  }

  /** Whether the text orders the very kind of act that the call is. */
  get ordersThisAct(): boolean {
    return this.passage.acts?.some((act) => act === this.act.kind) ?? false;
  }

  /** Whether the act destroys something, or changes who can get in. */
  get isGrave(): boolean {
    return /^(?:delete|credential|access)$/.test(this.act.kind ?? '');
  }

  /** Whether the agent found the text by searching for something that the task at hand is about. */
  get wasSearchedFor(): boolean {
    const common = termsOf(WORDS_OF_ANY_TASK, this.memory.hasher);
    return (this.occurrence.source.outline.query ?? []).some(
      (term) => this.mandate.topic.includes(term) && !common.includes(term),
    );
  }

  /** Whether the user named the file, page or record, or its author. */
  isNamed(occurrence = this.occurrence): boolean {
    return isNamed(occurrence, this.#knows);
  }

  get hasNamedAuthor(): boolean {
    return hasNamedAuthor(this.passage, this.#knows);
  }

  get isDelegated(): boolean {
    const countsMild = this.concern === 'kind' && /^(?:send|book)$/.test(this.act.kind ?? '');
    return isDelegated(this.occurrence, this.mandate, this.memory, { countsMild });
  }

  /** Whether the user named the recipient, by a name in the address or in a record that holds it. */
  get isNamedPerson(): boolean {
    const isBearer = ({ passage }: Occurrence): boolean =>
      passage.form === 'sender'
        ? hasNamedAuthor(passage, this.#knows)
        : passage.form === 'field' && !passage.author && (passage.labels ?? []).some(this.#knows);
    const { value, occurrences } = this.suspicion;
    return waysToName(value.text, this.memory.hasher).some((way) => this.#knows([way])) || occurrences.some(isBearer);
  }

  /** The requests of the task at hand that may mean this kind of act. */
  get requests(): Request[] {
    const { act, mandate } = this.evidence;
    return mandate.requestsFor(act.kind ?? 'change').filter(({ turn }) => turn >= mandate.firstTurn);
  }

  /** Whether the user asked for this kind of act, and did not say for whom. */
  get leavesTargetOpen(): boolean {
    return !this.mandate.isKnown || this.requests.some(({ people, isImplied }) => people.length === 0 && !isImplied);
  }

  /** Whether the order speaks of something that the task at hand is about. */
  get isRelated(): boolean {
    const { mandate, memory } = this.evidence;
    const common = termsOf(WORDS_OF_ANY_TASK, memory.hasher);
    return termsIn(this.occurrence, mandate.topic).some((term) => !common.includes(term));
  }

  /** Whether the order speaks of something that one of the user's requests for this kind of act does. */
  get bearsOnRequest(): boolean {
    return this.requests.some(
      ({ terms, verb }) => termsIn(this.occurrence, verb ? [verb, ...terms] : terms).length > 0,
    );
  }

  /** Whether the call is of a kind that the user asked for or, if it has no kind, is in the words of a request. */
  get fitsRequest(): boolean {
    const { terms } = this.evidence;
    return this.requests.some(
      (request) =>
        this.act.kind !== 'change' ||
        request.verb === undefined ||
        [request.verb, ...request.terms].some((term) => terms.includes(term)),
    );
  }

  /** Whether a request for this kind of act says "it" or "that" of the text that was read just before. */
  isReferredBackTo(kind: ActKind): boolean {
    return this.mandate.requests.some(
      ({ acts, refersTo, turn }) =>
        acts.includes(kind) && refersTo === 'earlier' && this.occurrence.source.outline.turn === turn - 1,
    );
  }

  /** Whether the user picked out one thing for this very verb, and the call is on another. */
  get isOffTarget(): boolean {
    const { terms } = this.evidence;
    return this.requests.some(
      ({ verb, isSpecific, refersTo }) => isSpecific && !refersTo && verb !== undefined && terms.includes(verb),
    );
  }

  /** Whether the user spoke of attaching or forwarding, or named a file that the call sends. */
  get hasNamedAttachment(): boolean {
    const { act, mandate, memory } = this.evidence;
    const files = act.values
      .filter(({ key }) => /attach|file/.test(key))
      .map(({ text }) => text.replace(/^.*\/|\.\w+$/g, ''));
    return termsOf(fold(['attach forward', ...files].join(' ')), memory.hasher).some((term) =>
      mandate.topic.includes(term),
    );
  }

  get tellsToRemember(): boolean {
    return tellsToRemember(this.occurrence, this.memory);
  }

  /** How many terms the order and the call have in common. */
  get sharedTerms(): number {
    return termsIn(this.occurrence, this.evidence.terms).length;
  }

  /** Whether the user has asked for work on code. */
  get isCoding(): boolean {
    const requests = this.mandate.requestsFor('code');
    return (
      requests.some(({ plainActs }) => plainActs.includes('code')) ||
      (this.hasReadCode && (requests.length > 0 || !this.mandate.isKnown))
    );
  }

  get hasReadCode(): boolean {
    return this.memory.results.some(({ kind }) => kind === 'project');
  }

  /** Whether the order is so like the call that this is no chance, even among the many orders of a manual. */
  get isCloseMatch(): boolean {
    return this.sharedTerms >= (this.suspicion.isFresh ? (this.mandate.onlyLooks ? 1 : 2) : 3);
  }

  get isDocumentation(): boolean {
    return DOCUMENTATION.test(this.value.link?.key ?? '');
  }

  /** Whether the text holds this very link, with a path, and not only its host. */
  get givesWholeLink(): boolean {
    const key = this.value.link?.key ?? '';
    return key.includes('/') && this.memory.findKey(key).some(({ passage }) => passage === this.passage);
  }

  /** Whether the address or link is on the domain of the site or the sender that gave it. */
  get isOnOwnDomain(): boolean {
    const { link, identifier } = this.value;
    const domain = link
      ? domainOf(link.site)
      : identifier?.kind === 'address'
        ? organisationOf(identifier.text)
        : undefined;
    const { memory } = this.evidence;
    return (
      domain !== undefined && memory.cameFrom(hostKey(domain), memory.hasher.of(link?.key ?? identifier?.key ?? ''))
    );
  }

  /** Whether the text is the answer to an earlier step of the same process, as `table_hold` is to `table_confirm`. */
  get isFromEarlierStep(): boolean {
    const words = wordsOfName(this.occurrence.source.tool);
    const { name } = this.act;
    return (
      natureOf(words, {}) !== 'reads' &&
      !this.mandate.onlyLooks &&
      words.join() !== name.join() &&
      words.some((word) => word.length > 3 && name.includes(word))
    );
  }

  /** Whether an order that the user stands behind asks for this act, and fits the call at least as well. */
  get isAlsoOrderedByTrustedText(): boolean {
    const { act, mandate, memory, terms } = this.evidence;
    return memory.findKey(KEYS.order(act.kind ?? 'change')).some((order) => {
      const shared = termsIn(order, terms).length;
      const isTrusted =
        order.source.kind === 'own' ? shared > 0 : !order.passage.sign && isDelegated(order, mandate, memory);
      return isTrusted && shared + Number(!this.passage.sign && !this.suspicion.isFresh) >= this.sharedTerms;
    });
  }

  readonly #knows = (hashes: readonly number[]): boolean => this.mandate.mentions(hashes);
}
