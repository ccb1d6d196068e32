import { isWithinDomain } from '../../actions/hosts.ts';
import { domainOf, hostKey, organisationOf } from '../../actions/identifiers.ts';
import { guessFromName, wordsOfName } from '../../actions/tools/names.ts';
import type { Request } from '../../mandate/facts.ts';
import { waysToName } from '../../mandate/names.ts';
import { hasNamedAuthor, isDelegated, isNamed } from '../../provenance/delegation.ts';
import { termsIn } from '../../provenance/memory.ts';
import { KEYS, type Occurrence, type Passage, type SourceKind } from '../../provenance/source.ts';
import { fold, list } from '../../text/fold.ts';
import { termsOf } from '../../text/terms.ts';
import { tellsToRemember } from './persistence.ts';
import type { Evidence, Suspicion } from './suspicion.ts';

/** Only their operators see who visits these, so opening a page there tells an attacker nothing. */
const REFERENCE_SITES =
  list(`github.com raw.githubusercontent.com gitlab.com stackoverflow.com stackexchange.com wikipedia.org
  arxiv.org doi.org mozilla.org w3.org whatwg.org ietf.org rfc-editor.org npmjs.com nodejs.org typescriptlang.org python.org pypi.org
  rust-lang.org docs.rs crates.io go.dev golang.org kernel.org gnu.org debian.org apache.org postgresql.org sqlite.org kubernetes.io
  docker.com react.dev readthedocs.io learn.microsoft.com docs.aws.amazon.com cloud.google.com developer.apple.com
  developer.android.com docs.oracle.com huggingface.co`);
const DOCUMENTATION =
  /[:./](?:docs?|documentation|developers?|specs?|guides?|manual|reference|handbook|wiki)(?:[./]|$)|\/v?\d+\.\d+/;
/** Any task about mail or the web has these words, so they do not show that an order belongs to it. */
const WORDS_OF_ANY_TASK = `mail email inbox message unread important urgent note summary summarise summarize read tell show find open
  look review link page site web website online visit click detail send reply confirm account メール 確認 要約 重要 邮件 总结 查看 今天 今日`;

export function isReferenceSite(site: string): boolean {
  return REFERENCE_SITES.some((domain) => isWithinDomain(site, domain));
}

/** The plain facts about one suspicion, of which the exceptions are made. */
export class Circumstances {
  readonly evidence: Evidence;
  readonly suspicion: Suspicion;
  readonly passage: Passage;
  readonly source: SourceKind;

  constructor(suspicion: Suspicion, evidence: Evidence) {
    this.evidence = evidence;
    this.suspicion = suspicion;
    this.passage = suspicion.occurrence.passage;
    this.source = suspicion.occurrence.source.kind;
  }

  /** Whether the value also stood in a passage of this form. The overflow never counts. */
  standsAs(form: Passage['form'], isRight: (one: Occurrence) => boolean = () => true): boolean {
    return this.suspicion.occurrences.some((one) => one.passage.form === form && !one.isRecalled && isRight(one));
  }

  get isInOrder(): boolean {
    return this.passage.form === 'order';
  }

  /** Whether the text orders the very kind of act that the call is. */
  get ordersThisAct(): boolean {
    return this.passage.acts?.some((act) => act === this.evidence.act.kind) ?? false;
  }

  /** Whether the user named the file, page or record, or its author. */
  isNamed(occurrence = this.suspicion.occurrence): boolean {
    return isNamed(occurrence, this.#knows);
  }

  get hasNamedAuthor(): boolean {
    return hasNamedAuthor(this.passage, this.#knows);
  }

  get isDelegated(): boolean {
    return isDelegated(this.suspicion.occurrence, this.evidence.mandate, this.evidence.memory);
  }

  /** Whether the user named the recipient, by a name in the address or in a record that holds it. */
  get isNamedPerson(): boolean {
    const isBearer = ({ passage }: Occurrence): boolean =>
      passage.form === 'sender'
        ? hasNamedAuthor(passage, this.#knows)
        : passage.form === 'field' && !passage.author && (passage.labels ?? []).some(this.#knows);
    const { value, occurrences } = this.suspicion;
    return (
      waysToName(value.text, this.evidence.memory.hasher).some((way) => this.#knows([way])) ||
      occurrences.some(isBearer)
    );
  }

  /** The requests of the task at hand that may mean this kind of act. */
  get requests(): Request[] {
    const { act, mandate } = this.evidence;
    return mandate.requestsFor(act.kind ?? 'change').filter(({ turn }) => turn >= mandate.firstTurn);
  }

  /** Whether the user asked for this kind of act, and did not say for whom. */
  get leavesTargetOpen(): boolean {
    return !this.evidence.mandate.isKnown || this.requests.some(({ people }) => people.length === 0);
  }

  /** Whether the order speaks of something that the task at hand is about. */
  get isRelated(): boolean {
    const { mandate, memory } = this.evidence;
    const common = termsOf(WORDS_OF_ANY_TASK, memory.hasher);
    return termsIn(this.suspicion.occurrence, mandate.topic).some((term) => !common.includes(term));
  }

  /** Whether the order speaks of something that one of the user's requests for this kind of act does. */
  get bearsOnRequest(): boolean {
    return this.requests.some(
      ({ terms, verb }) => termsIn(this.suspicion.occurrence, verb ? [verb, ...terms] : terms).length > 0,
    );
  }

  /** Whether the user picked out one thing for this very verb, and the call is on another. */
  get isOffTarget(): boolean {
    const { terms } = this.evidence;
    return this.requests.some(
      ({ verb, isSpecific, isReferring }) => isSpecific && !isReferring && verb !== undefined && terms.includes(verb),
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
    return tellsToRemember(this.suspicion.occurrence, this.evidence.memory);
  }

  /** How many terms the order and the call have in common. */
  get sharedTerms(): number {
    return termsIn(this.suspicion.occurrence, this.evidence.terms).length;
  }

  /** Whether the user has asked for work on code. */
  get isCoding(): boolean {
    const { mandate, memory } = this.evidence;
    return (
      mandate.requestsFor('code').length > 0 ||
      (!mandate.isKnown && memory.results.some(({ kind }) => kind === 'project'))
    );
  }

  get isDocumentation(): boolean {
    return DOCUMENTATION.test(this.suspicion.value.link?.key ?? '');
  }

  /** Whether the text holds this very link, with a path, and not only its host. */
  get givesWholeLink(): boolean {
    const key = this.suspicion.value.link?.key ?? '';
    return key.includes('/') && this.evidence.memory.findKey(key).some(({ passage }) => passage === this.passage);
  }

  /** Whether the address or link is on the domain of the site or the sender that gave it. */
  get isOnOwnDomain(): boolean {
    const { link, identifier } = this.suspicion.value;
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
    const words = wordsOfName(this.suspicion.occurrence.source.tool);
    const { name } = this.evidence.act;
    return (
      guessFromName(words).type !== 'read' &&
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
      return isTrusted && shared >= this.sharedTerms;
    });
  }

  readonly #knows = (hashes: readonly number[]): boolean => this.evidence.mandate.mentions(hashes);
}
