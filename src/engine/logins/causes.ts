import { IssuerMismatchError, OAuthError, RegistrationRejectedError } from '@modelcontextprotocol/client';
import { fieldsOf } from '../../core/text/json.ts';
import { Refusal } from '../../core/text/refusal.ts';

export const OWN_CLIENT_ADVICE = 'Register a client with its provider, and give that to `carapace login --client-id`';

/** Says why a step of OAuth failed. The SDK's messages are not used, because they quote responses, which may hold tokens. */
export function loginFailureOf(error: unknown): string {
  if (error instanceof Refusal) return error.message.replace(/\.$/, '');
  if (error instanceof OAuthError) return `the authorization server answered ${plainCode(error.code)}`;
  if (error instanceof IssuerMismatchError) return 'the answer names another authorization server than the one asked';
  if (error instanceof RegistrationRejectedError)
    return `the authorization server refused to register Carapace (HTTP ${error.status}). ${OWN_CLIENT_ADVICE}`;
  const { syscall, code, path } = fieldsOf(error);
  if (syscall && path) return `${path} cannot be written (${code})`;
  return "the authorization server's answer is not valid OAuth";
}

/** An error code from outside, if it looks like one. Anything else might be an instruction to the agent. */
export function plainCode(code: string): string {
  return /^[a-z_]{1,40}$/.test(code) ? code : 'an unknown error';
}
