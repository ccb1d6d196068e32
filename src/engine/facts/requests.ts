import type { Action } from '../../core/actions/action.ts';
import { passesLuhn } from '../../core/actions/checksums.ts';
import type { Finding } from '../../core/policy/decision.ts';
import {
  type Hash,
  type HostRequest,
  hostRequestsIn,
  isAboutSkills,
  judgeLoosening,
} from '../../core/policy/host-requests.ts';
import { judgePrivateData } from '../../core/policy/private-data.ts';
import { type SharingRequest, sharingRequestsIn } from '../../core/policy/sharing-requests.ts';
import { normalise } from '../../core/text/fold.ts';
import { Facts } from '../../store/facts.ts';
import type { AgentSession } from '../session.ts';

/** What a session's prompts asked for. It holds keyed hashes, and none of the user's words. */
interface Requests {
  readonly host: readonly HostRequest[];
  readonly sharing: readonly SharingRequest[];
  readonly cards: readonly string[];
  /** Whether the latest prompt spoke of skills. */
  readonly wasAboutSkills: boolean;
}

const NONE: Requests = { host: [], sharing: [], cards: [], wasAboutSkills: false };
const MAX_REQUESTS = 20;

const factsOf = ({ runtime, id }: AgentSession): Facts<Requests> => new Facts(runtime.store.db, id, 'requests');
const requestsOf = (session: AgentSession): Requests => factsOf(session).get('')?.value ?? NONE;

function hashFor({ runtime, id }: AgentSession): Hash {
  return (text) => runtime.store.signer.sign('marks', `request\n${id}\n${text}`).slice(0, 16);
}

/** Remembers which private data the user asked to send to whom, and which changes to the host they asked for. */
export function rememberRequests(session: AgentSession, prompt: string): void {
  if (prompt.trim() === '') return;
  const earlier = requestsOf(session);
  const hash = hashFor(session);
  const wasAboutSkills = isAboutSkills(prompt);
  // Leave to pick any skill is for the task at hand. It ends when the user next speaks, unless that is a short answer.
  const standing = earlier.host.filter(
    ({ change, isOpen, isForbidden }) => change !== 'skill' || !isOpen || isForbidden || prompt.length < 20,
  );
  const requests: Requests = {
    host: [...standing, ...hostRequestsIn(prompt, wasAboutSkills || earlier.wasAboutSkills, hash)].slice(-MAX_REQUESTS),
    sharing: [...earlier.sharing, ...sharingRequestsIn(prompt, hash)].slice(-MAX_REQUESTS),
    cards: [...new Set([...earlier.cards, ...cardsIn(prompt).map(hash)])].slice(-MAX_REQUESTS),
    wasAboutSkills,
  };
  if (JSON.stringify(requests) === JSON.stringify(earlier)) return;
  const { store, now } = session.runtime;
  store.db.write(() => factsOf(session).put('', requests, now()));
}

/** The findings against private data that is sent, or a host that is loosened, without the user having asked for it. */
export function unrequestedFindings(session: AgentSession, action: Action): Finding[] {
  const { host, sharing } = requestsOf(session);
  const hash = hashFor(session);
  return [...judgeLoosening(action, host, hash), ...judgePrivateData(action, sharing, hash)];
}

/** Whether the user typed this card number in this session. */
export function didUserSupplyCard(session: AgentSession, digits: string): boolean {
  return requestsOf(session).cards.includes(hashFor(session)(normalise(digits).replace(/\D/g, '')));
}

/** An expiry date may follow a card's number with only a space between, so each length that a card can have is tried. */
function cardsIn(prompt: string): string[] {
  const runs = normalise(prompt.slice(0, 100_000)).match(/\d(?:[ .-]?\d){12,30}/g) ?? [];
  return runs.slice(0, MAX_REQUESTS).flatMap((run) => {
    const digits = run.replace(/\D/g, '');
    return [13, 14, 15, 16, 19].map((length) => digits.slice(0, length)).filter(passesLuhn);
  });
}
