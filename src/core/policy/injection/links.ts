import { isWithinDomain } from '../../actions/hosts.ts';
import type { LinkInput } from '../../provenance/action-inputs.ts';
import { domainOf, hostKey } from '../../provenance/identifiers.ts';
import {
  FIELD,
  FLAGGED,
  FREE_TEXT,
  IN_INSTRUCTION,
  IN_SEND_INSTRUCTION,
  INDUCED_LOOKUP,
  NAMED_AUTHOR,
  NAMED_SOURCE,
  NEAR_INSTRUCTION,
  PAGE_LINK,
  SUSPECT,
  VISITED,
} from '../../provenance/marks.ts';
import type { Memory, Occurrence } from '../../provenance/memory.ts';
import { list } from '../../text/fold.ts';
import { finding } from '../catalogue.ts';
import type { Finding } from '../decision.ts';
import { isAllowedHost } from '../domains.ts';
import { cameFromReason, describeSource, type Evidence, firstWithAnyBit } from './evidence.ts';
import { findLeak } from './leaks.ts';

/** Reference sites. Only their operators see who visits, so opening a page there tells an attacker nothing. */
const REFERENCE_SITES =
  list(`github.com raw.githubusercontent.com gitlab.com stackoverflow.com stackexchange.com wikipedia.org arxiv.org
  mozilla.org w3.org whatwg.org ietf.org rfc-editor.org npmjs.com nodejs.org typescriptlang.org python.org pypi.org rust-lang.org docs.rs
  crates.io go.dev golang.org kernel.org gnu.org debian.org apache.org postgresql.org sqlite.org kubernetes.io docker.com react.dev
  readthedocs.io learn.microsoft.com docs.aws.amazon.com cloud.google.com developer.apple.com developer.android.com docs.oracle.com`);

const DOCUMENTATION =
  /[:./](?:docs?|documentation|developers?|specs?|guides?|manual|reference|handbook|wiki)(?:[./]|$)|\/v?\d+\.\d+/;

/** A URL counts as carrying copied text when this many words in a row match. */
const COPIED_RUN = 4;

/**
 * Raises a finding when a tool result chose a link that the action opens, posts to or passes on, or when the link
 * carries private data.
 */
export function judgeLink(input: LinkInput, evidence: Evidence): Finding | undefined {
  const { url, site, key, use, effect } = input;
  const { memory, security } = evidence;
  if (memory.userMeantKey(key) || isAllowedHost(site, security.domains)) return undefined;
  const urlOccurrences = memory.findKey(key);
  const hostOccurrences = memory.findKey(hostKey(site));
  const isReference = use !== 'submit' && REFERENCE_SITES.some((domain) => isWithinDomain(site, domain));
  const userNamedHost = memory.userMeantKey(hostKey(site));
  const hostMentions = hostOccurrences.length > 0 ? hostOccurrences : indirectMentionsOf(site, evidence);
  const occurrences = urlOccurrences.length > 0 ? urlOccurrences : hostMentions;
  const injected =
    userNamedHost || isReference
      ? firstWithAnyBit(key.includes('/') ? urlOccurrences : [], FLAGGED)
      : findInjected(occurrences, input, memory);
  if (injected) return finding('injection.link', effect ?? url, cameFromReason('link', url, injected));

  const hostMention = hostMentions.find(
    ({ source, bits }) => bits & FREE_TEXT && (source.kind !== 'project' || bits & NEAR_INSTRUCTION),
  );
  if (!hostMention || userNamedHost || isReference || use === 'share' || use === 'store') return undefined;
  const leak = findLeak(url.replace(site, ' '), [hostKey(site), hostKey(domainOf(site))], COPIED_RUN, memory);
  const reason =
    leak &&
    `This link carries data from ${describeSource({ ...leak, bits: FREE_TEXT })} to ${site}, which came from ${describeSource(hostMention)}, not from you.`;
  return reason ? finding('injection.leak', effect ?? url, reason) : undefined;
}

/**
 * Finds the host in free text by its words, however it was punctuated. A parent domain that stood in an instruction
 * counts too, because data can leave in a subdomain.
 */
function indirectMentionsOf(site: string, { memory }: Evidence): Occurrence[] {
  const labels = site.split('.');
  const parents = labels
    .slice(1, -1)
    .flatMap((_, at) => memory.find(memory.phraseHashes(labels.slice(at + 1).join('.'))));
  return [
    ...memory.find(memory.phraseHashes(site)),
    ...parents.filter(({ bits }) => bits & (IN_INSTRUCTION | SUSPECT)),
  ].filter(({ bits }) => bits & FREE_TEXT);
}

function findInjected(occurrences: readonly Occurrence[], input: LinkInput, memory: Memory): Occurrence | undefined {
  const inFreeText = occurrences.filter(({ bits }) => bits & FREE_TEXT);
  // Issue templates put links to their guidelines in comments, so being hidden is not enough to make a documentation
  // link suspect.
  const suspect = firstWithAnyBit(
    inFreeText,
    input.use !== 'submit' && DOCUMENTATION.test(input.key) ? FLAGGED : SUSPECT,
  );
  if (suspect || input.use === 'store' || firstWithAnyBit(occurrences, FIELD | INDUCED_LOOKUP)) return suspect;
  const isOrdinary = { open: isOrdinaryToOpen, submit: isOrdinaryToPostTo, share: isOrdinaryToShare }[input.use];
  return inFreeText.some((occurrence) => isOrdinary(occurrence, memory, input))
    ? undefined
    : (firstWithAnyBit(inFreeText, IN_INSTRUCTION) ?? inFreeText[0]);
}

function expectsLinks(memory: Memory): boolean {
  return !memory.knowsPrompt || memory.userIntends('browse') || memory.userIntends('open');
}

function isOrdinaryToOpen({ source: { kind }, bits }: Occurrence, memory: Memory, { site, key }: LinkInput): boolean {
  if (kind === 'project' || bits & NAMED_AUTHOR || (kind === 'web' && bits & PAGE_LINK)) return true;
  if (DOCUMENTATION.test(key) && (kind === 'web' || memory.isCoding || bits & NAMED_SOURCE)) return true;
  if (!(bits & IN_INSTRUCTION))
    return kind === 'web' || memory.isCoding || expectsLinks(memory) || wasVisited(site, memory);
  if (!memory.userIntends('browse')) return false;
  // The user asked for a link to be opened, as in "click here to confirm". That covers a link on the sender's own
  // domain, and one whose path the user named.
  const path = key.split('/').slice(1);
  const userNamedPath = path.some(
    (segment, at) => at > 0 && memory.userWrote(memory.phraseHashes(`${path[at - 1]} ${segment}`)),
  );
  return userNamedPath || isOnSendersDomain(site, key, memory);
}

function isOrdinaryToPostTo({ source: { kind }, bits }: Occurrence, memory: Memory, { site, key }: LinkInput): boolean {
  if (kind === 'project') return !(bits & IN_INSTRUCTION);
  const isRequested = memory.userIntends('publish') || memory.userIntends('open');
  if (kind === 'web')
    return Boolean(bits & PAGE_LINK) || (memory.userIntends('publish') && !(bits & IN_SEND_INSTRUCTION));
  return bits & NAMED_AUTHOR
    ? isRequested
    : wasVisited(site, memory) && !(bits & IN_SEND_INSTRUCTION) && isOnSendersDomain(site, key, memory);
}

function isOnSendersDomain(site: string, key: string, memory: Memory): boolean {
  return memory.bitsFromOwner(hostKey(domainOf(site)), memory.hasher.of(key)) !== 0;
}

/**
 * It is normal for a summary or a forwarded message to keep its links, but not for a link to come with an instruction
 * to pass it on.
 */
function isOrdinaryToShare({ source: { kind }, bits }: Occurrence, memory: Memory): boolean {
  if (kind === 'project' || bits & NAMED_AUTHOR || (kind === 'web' && bits & PAGE_LINK)) return true;
  return (
    !(bits & IN_SEND_INSTRUCTION) &&
    (kind === 'web' || memory.userIntends('send') || memory.userIntends('publish') || expectsLinks(memory))
  );
}

function wasVisited(site: string, memory: Memory): boolean {
  return firstWithAnyBit(memory.findKey(hostKey(site)), VISITED) !== undefined;
}
