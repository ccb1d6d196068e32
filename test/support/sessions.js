import { answerHook, hostSessions } from '../../src/doors/hooks/hook.ts';
import { openRuntime } from '../../src/engine/runtime.ts';
import { inProject } from './carapace.js';

let serial = 0;

/**
 * Plays a short session through OpenClaw's hook, in this process, and gives the rules that its last call raised. A string is
 * a prompt from the user, `{guest, says}` is one from someone else, and anything else is a call with its result. An ask
 * counts as answered with yes.
 */
export async function rulesOnLastCall(events) {
  const runtime = openRuntime({ allowFallback: true });
  const sessionId = `played-${++serial}`;
  const send = async (hook_event_name, event, more) => {
    const ctx = { sessionId, workspaceDir: inProject(), ...more };
    const text = JSON.stringify({ hook_event_name, event, ctx });
    const { stdout, stderr } = await answerHook(
      'openclaw',
      () => text,
      hostSessions(() => runtime),
    );
    if (stderr !== '') throw new Error(stderr);
    return JSON.parse(stdout || '{}');
  };
  try {
    for (const [at, one] of events.entries()) {
      if (one.tool === undefined) {
        const requester = one.guest && { channel: 'whatsapp', senderId: one.guest, senderIsOwner: false };
        const sessionKey = one.guest && 'agent:main:whatsapp:group:1@g.us';
        await send('before_prompt_build', { prompt: one.says ?? one }, { requester, sessionKey });
        continue;
      }
      const event = { toolName: one.tool, params: one.args, runId: 'r', toolCallId: `c${at}` };
      const { request } = await send('before_tool_call', event);
      if (at === events.length - 1) break;
      if (request) await send('approval_resolved', { request, decision: 'allow-once' });
      await send('after_tool_call', { ...event, result: { content: [{ type: 'text', text: one.result }] } });
    }
    const { detail } = runtime.store.db.get("SELECT detail FROM events WHERE kind = 'decision' ORDER BY id DESC");
    return [...new Set((JSON.parse(detail).findings ?? []).map(({ rule }) => rule))];
  } finally {
    runtime.store.db.close();
  }
}
