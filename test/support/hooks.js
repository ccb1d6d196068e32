import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { answerHook, hostSessions } from '../../src/doors/hooks/hook.ts';
import { openRuntime } from '../../src/engine/runtime.ts';
import { ALWAYS_SPAWNS, CLI, environment, inProject } from './carapace.js';

export const HOSTS = ['claude-code', 'codex', 'gemini', 'openclaw', 'copilot', 'opencode', 'cursor'];
export const SHELL_TOOLS = {
  'claude-code': 'Bash',
  codex: 'Bash',
  gemini: 'run_shell_command',
  openclaw: 'exec',
  copilot: 'Bash',
  opencode: 'bash',
  cursor: 'Shell',
};

let serial = 0;

export const cursorFields = (session = 's1', cwd = inProject()) => ({
  conversation_id: session,
  generation_id: `generation_${++serial}`,
  cursor_version: '3.0.0',
  workspace_roots: [cwd],
});

/** A call, as the events that a host sends before and after it. Name an MCP tool `server/tool`. */
export function callOn(host, name, args, { session = 's1', cwd = inProject() } = {}) {
  const id = `call_${++serial}`;
  const [server, short] = name.includes('/') ? name.split('/') : [];
  const base = { session_id: session, cwd, tool_input: args };
  if (host === 'openclaw') {
    const event = { toolName: server ? `${server}__${short}` : name, params: args, runId: 'r', toolCallId: id };
    const ctx = { sessionId: session, workspaceDir: cwd };
    return {
      before: { hook_event_name: 'before_tool_call', event, ctx },
      after: (failed) => ({ hook_event_name: 'after_tool_call', event: { ...event, error: failed && 'no' }, ctx }),
      returns: (text) => ({
        hook_event_name: 'tool_result',
        event: { ...event, result: { content: [{ type: 'text', text }] } },
        ctx,
      }),
    };
  }
  if (host === 'opencode') {
    const tool = server ? `${server}_${short}` : name;
    const event = { session_id: session, cwd, tool, call_id: id, args, servers: server ? [server] : [] };
    return {
      before: { ...event, hook_event_name: 'tool_before' },
      after: (failed) => ({ ...event, hook_event_name: failed ? 'tool_error' : 'tool_after', result: '', exit: 0 }),
      returns: (text) => ({
        ...event,
        hook_event_name: 'tool_after',
        result: { content: [{ type: 'text', text }] },
        exit: 0,
      }),
    };
  }
  if (host === 'gemini') {
    const event = {
      ...base,
      tool_name: server ? `mcp_${server}_${short}` : name,
      mcp_context: server && { server_name: server, tool_name: short },
    };
    return {
      before: { ...event, hook_event_name: 'BeforeTool' },
      after: (failed) => ({ ...event, hook_event_name: 'AfterTool', tool_response: { error: failed && {} } }),
      returns: (text) => ({
        ...event,
        hook_event_name: 'AfterTool',
        tool_response: { llmContent: [{ text: `<untrusted_context>\n${text}\n</untrusted_context>` }] },
      }),
    };
  }
  if (host === 'copilot') {
    const event = { ...base, tool_name: server ? `${server}-${short}` : name };
    const returns = (text) => ({
      ...event,
      hook_event_name: 'PostToolUse',
      tool_result: { result_type: 'success', text_result_for_llm: text },
    });
    return {
      before: { ...event, hook_event_name: 'PreToolUse' },
      after: (failed) =>
        failed
          ? { ...event, hook_event_name: 'PostToolUseFailure', error: 'no' }
          : returns('<shellId: 0 completed with exit code 0>'),
      returns,
    };
  }
  if (host === 'cursor') {
    const tool_name = server ? `MCP:${short}` : name;
    const event = { ...cursorFields(session, cwd), tool_name, tool_input: args, tool_use_id: id, cwd: '' };
    const ending = (output) => ({ ...event, hook_event_name: 'postToolUse', tool_output: JSON.stringify(output) });
    return {
      before: { ...event, hook_event_name: 'preToolUse' },
      after: (failed) =>
        failed
          ? { ...event, hook_event_name: 'postToolUseFailure', error_message: 'no', failure_type: 'error' }
          : ending({}),
      returns: (text) => ending(server ? { content: [{ type: 'text', text }] } : { output: text, exitCode: 0 }),
    };
  }
  const event = { ...base, tool_name: server ? `mcp__${server}__${short}` : name, tool_use_id: id };
  return {
    before: { ...event, hook_event_name: 'PreToolUse' },
    after: (failed) => ({ ...event, hook_event_name: 'PostToolUse', tool_response: { isError: Boolean(failed) } }),
    returns: (text) => ({
      ...event,
      hook_event_name: 'PostToolUse',
      tool_response: host === 'codex' ? { content: [{ type: 'text', text }] } : [{ type: 'text', text }],
    }),
  };
}

export function promptOn(host, prompt, { session = 's1', cwd = inProject() } = {}) {
  if (host === 'openclaw')
    return {
      hook_event_name: 'before_prompt_build',
      event: { prompt },
      ctx: { sessionId: session, workspaceDir: cwd },
    };
  if (host === 'cursor') return { ...cursorFields(session, cwd), hook_event_name: 'beforeSubmitPrompt', prompt };
  if (host === 'opencode')
    return { hook_event_name: 'prompt', session_id: session, cwd, parts: [{ type: 'text', text: prompt }] };
  return { hook_event_name: host === 'gemini' ? 'BeforeAgent' : 'UserPromptSubmit', session_id: session, cwd, prompt };
}

export const commandOn = (host, command, options) => callOn(host, SHELL_TOOLS[host], { command }, options);

const textOf = (event) => (typeof event === 'string' ? event : JSON.stringify(event));

/**
 * Answers an event in this process. Each event opens the home afresh, as a hook's process does. Events that are sent
 * together do not race here, so use `spawnHook` for that. An event with an environment of its own gets a process.
 */
export async function hook(host, event, env) {
  if (ALWAYS_SPAWNS || env) return spawnHook(host, event, env);
  let runtime;
  const open = () => (runtime ??= openRuntime({ allowFallback: true }));
  try {
    return readAnswer(await answerHook(host, () => textOf(event), hostSessions(open)));
  } finally {
    runtime?.store.db.close();
  }
}

/** Like `hook`, but through the real process, with its stdin, exit code and locks. */
export async function spawnHook(host, event, env) {
  const child = spawn(process.execPath, [CLI, 'hook', host], { env: environment(env) });
  child.stdin.on('error', () => {}).end(textOf(event));
  const [stdout, stderr, [exitCode]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return readAnswer({ stdout, stderr, exitCode });
}

/** Puts each host's reply in the same terms. `says` is `nothing`, `deny` or `ask`, and `told` is any note for the model. */
export function readAnswer({ stdout, stderr, exitCode: status }) {
  const reply = stdout === '' ? {} : JSON.parse(stdout);
  const says =
    reply.hookSpecificOutput?.permissionDecision ??
    reply.decision ??
    reply.permission ??
    (reply.block ? 'deny' : reply.requireApproval ? 'ask' : Object.keys(reply).length > 0 ? stdout : 'nothing');
  const reason =
    reply.hookSpecificOutput?.permissionDecisionReason ??
    reply.reason ??
    reply.blockReason ??
    reply.user_message ??
    reply.requireApproval?.description;
  const told =
    reply.hookSpecificOutput?.additionalContext ?? reply.context ?? reply.additionalContext ?? reply.additional_context;
  return { says, reason, told, reply, status, stderr, request: /carapace approve (\d+)/.exec(reason)?.[1] };
}

export async function says(host, call) {
  return (await hook(host, call.before)).says;
}

export async function spawnedSays(host, call) {
  return (await spawnHook(host, call.before)).says;
}
