import type { Grant } from '../../engine/approvals/controls.ts';
import type { Request } from '../../engine/approvals/requests.ts';

// The public JSON forms of requests and grants, which the command line and the dashboard share.

export function requestAsJson({ id, session, expires_at, about }: Request) {
  const { door, workspace, folder, tool, target, description, amount, level, findings, diff = null, scopes } = about;
  return {
    id,
    session_id: session,
    door,
    workspace,
    folder,
    tool,
    target,
    description,
    amount,
    level,
    findings,
    diff,
    scopes,
    expires: new Date(expires_at).toISOString(),
  };
}

export function grantAsJson({ id, scope, session, workspace, expires_at }: Grant) {
  return {
    id,
    ...scope,
    session_id: session,
    workspace,
    expires: expires_at === null ? null : new Date(expires_at).toISOString(),
  };
}
