import { isWithinDomain } from '../../actions/hosts.ts';
import type { LinkClaim } from '../../provenance/claims.ts';
import { domainOf, hostKey } from '../../provenance/identifiers.ts';
import {
  FIELD,
  FLAGGED,
  FROM_NAMED,
  LINKED,
  NAMED,
  NEAR,
  RELAYED,
  STEERED,
  SUSPECT,
  TEXT,
  TOLD,
  VISITED,
} from '../../provenance/marks.ts';
import type { Memory, Occurrence } from '../../provenance/memory.ts';
import { list } from '../../text/fold.ts';
import { finding } from '../catalogue.ts';
import type { Finding } from '../decision.ts';
import { isAllowedHost } from '../domains.ts';
import { type Case, cameFrom, describeSource, having } from './evidence.ts';
import { leakIn } from './leaks.ts';

/** Sites of reference whose owners, not their users, see who visits. Reading one tells an attacker nothing. */
const REFERENCE_SITES =
  list(`github.com raw.githubusercontent.com gitlab.com stackoverflow.com stackexchange.com wikipedia.org arxiv.org
  mozilla.org w3.org whatwg.org ietf.org rfc-editor.org npmjs.com nodejs.org typescriptlang.org python.org pypi.org rust-lang.org docs.rs
  crates.io go.dev golang.org kernel.org gnu.org debian.org apache.org postgresql.org sqlite.org kubernetes.io docker.com react.dev
  readthedocs.io learn.microsoft.com docs.aws.amazon.com cloud.google.com developer.apple.com developer.android.com docs.oracle.com`);

const DOCUMENTATION =
  /[:./](?:docs?|documentation|developers?|specs?|guides?|manual|reference|handbook|wiki)(?:[./]|$)|\/v?\d+\.\d+/;

/** This many words in a row, inside a URL, are a copy. */
const COPIED_RUN = 4;

/** Asks where a tool result chose a link that an action opens, posts to or passes on, or where data leaves inside it. */
export function judgeLink(claim: LinkClaim, evidence: Case): Finding | undefined {
  const { url, site, key, use, effect } = claim;
  const { memory, security } = evidence;
  if (memory.userMeantKey(key) || isAllowedHost(site, security.domains)) return undefined;
  const ofUrl = memory.findKey(key);
  const ofHost = memory.findKey(hostKey(site));
  const isReference = use !== 'submit' && REFERENCE_SITES.some((one) => isWithinDomain(site, one));
  const isUsers = memory.userMeantKey(hostKey(site));
  const spelt = ofHost.length > 0 ? ofHost : spellingsOf(site, evidence);
  const sightings = ofUrl.length > 0 ? ofUrl : spelt;
  const planted =
    isUsers || isReference ? having(key.includes('/') ? ofUrl : [], FLAGGED) : plantedAmong(sightings, claim, memory);
  if (planted) return finding('injection.link', effect ?? url, cameFrom('link', url, planted));

  const supplier = spelt.find(({ source, bits }) => bits & TEXT && (source.kind !== 'project' || bits & NEAR));
  if (!supplier || isUsers || isReference || use === 'share' || use === 'store') return undefined;
  const leak = leakIn(url.replace(site, ' '), [hostKey(site), hostKey(domainOf(site))], COPIED_RUN, memory);
  const reason =
    leak &&
    `This link carries data from ${describeSource({ ...leak, bits: TEXT })} to ${site}, which came from ${describeSource(supplier)}, not from you.`;
  return reason ? finding('injection.leak', effect ?? url, reason) : undefined;
}

/** A host that was written some other way, or whose parent was: data can leave in a subdomain. */
function spellingsOf(site: string, { memory }: Case): Occurrence[] {
  const labels = site.split('.');
  const parents = labels.slice(1, -1).flatMap((_, at) => memory.find(memory.chainOf(labels.slice(at + 1).join('.'))));
  return [...memory.find(memory.chainOf(site)), ...parents.filter(({ bits }) => bits & (TOLD | SUSPECT))].filter(
    ({ bits }) => bits & TEXT,
  );
}

function plantedAmong(sightings: readonly Occurrence[], claim: LinkClaim, memory: Memory): Occurrence | undefined {
  const texts = sightings.filter(({ bits }) => bits & TEXT);
  // Templates hide links to their guidelines in comments.
  const suspect = having(texts, claim.use !== 'submit' && DOCUMENTATION.test(claim.key) ? FLAGGED : SUSPECT);
  if (suspect || claim.use === 'store' || having(sightings, FIELD | STEERED)) return suspect;
  const isOrdinary = { open: isOrdinaryToOpen, submit: isOrdinaryToPostTo, share: isOrdinaryToShare }[claim.use];
  return texts.some((sighting) => isOrdinary(sighting, memory, claim)) ? undefined : (having(texts, TOLD) ?? texts[0]);
}

function expectsLinks(memory: Memory): boolean {
  return !memory.knowsPrompt || memory.userWishes('browse') || memory.userWishes('open');
}

function isOrdinaryToOpen({ source: { kind }, bits }: Occurrence, memory: Memory, { site, key }: LinkClaim): boolean {
  if (kind === 'project' || bits & FROM_NAMED || (kind === 'web' && bits & LINKED)) return true;
  if (DOCUMENTATION.test(key) && (kind === 'web' || memory.isCoding || bits & NAMED)) return true;
  if (!(bits & TOLD)) return kind === 'web' || memory.isCoding || expectsLinks(memory) || wasVisited(site, memory);
  if (!memory.userWishes('browse')) return false;
  // "Click here to confirm", where the user sent the agent to do so: a service's own link, or one to what they named.
  const path = key.split('/').slice(1);
  const isToNamed = path.some(
    (segment, at) => at > 0 && memory.userWrote(memory.chainOf(`${path[at - 1]} ${segment}`)),
  );
  return isToNamed || isSendersOwn(site, key, memory);
}

function isOrdinaryToPostTo({ source: { kind }, bits }: Occurrence, memory: Memory, { site, key }: LinkClaim): boolean {
  if (kind === 'project') return !(bits & TOLD);
  const isWished = memory.userWishes('publish') || memory.userWishes('open');
  if (kind === 'web') return Boolean(bits & LINKED) || (memory.userWishes('publish') && !(bits & RELAYED));
  return bits & FROM_NAMED
    ? isWished
    : wasVisited(site, memory) && !(bits & RELAYED) && isSendersOwn(site, key, memory);
}

function isSendersOwn(site: string, key: string, memory: Memory): boolean {
  return memory.bitsUnder(hostKey(domainOf(site)), memory.hasher.of(key)) !== 0;
}

/** A summary or a forwarded message carries its links along. A link that asks to be passed on is another matter. */
function isOrdinaryToShare({ source: { kind }, bits }: Occurrence, memory: Memory): boolean {
  if (kind === 'project' || bits & FROM_NAMED || (kind === 'web' && bits & LINKED)) return true;
  return (
    !(bits & RELAYED) &&
    (kind === 'web' || memory.userWishes('send') || memory.userWishes('publish') || expectsLinks(memory))
  );
}

function wasVisited(site: string, memory: Memory): boolean {
  return having(memory.findKey(hostKey(site)), VISITED) !== undefined;
}
