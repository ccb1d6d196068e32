// Hands OpenClaw's events to `carapace hook openclaw`. If a plugin throws while loading, the Gateway serves on with no
// guard, so nothing here can fail until a handler runs. A handler that throws blocks its call.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const TIMEOUT_MS = 90_000;
const MOST_SESSIONS = 1000;

/** Only the event that builds a prompt says where a session works. */
const workspaces = new Map();

/** Calls that asked and were not allowed. OpenClaw reports such a call as a tool that ran and failed. */
const unapproved = new Set();
const keyOf = ({ runId, toolCallId }) => `${runId}/${toolCallId}`;

/** Calls that were blocked. Behind `tool_call`, OpenClaw reports one as a plain error. */
const blocked = new Set();

/** Calls whose results have been reported on their way to the model. */
const shown = new Set();

/** OpenClaw does not wait for `after_tool_call`, and the next call must be judged knowing this one's result. */
let reported = Promise.resolve();

/** OpenClaw runs a temporary copy of this file, so only it knows the plugin's real folder. */
let folder;

/** In Carapace's home the launcher is next door. In its package, the entry file is. */
function hookCommand() {
  const beside = (path) => join(folder, path);
  const entry = beside('../dist/index.js');
  return existsSync(entry) ? [process.execPath, entry] : [beside('../bin/carapace')];
}

function send(name, event, { sessionId, sessionKey, workspaceDir, channelId, requester } = {}) {
  workspaceDir ??= workspaces.get(sessionId ?? sessionKey);
  const ctx = { sessionId, sessionKey, workspaceDir, channelId, requester };
  const [command, ...args] = hookCommand();
  return new Promise((resolve, reject) => {
    const child = execFile(command, [...args, 'hook', 'openclaw'], { timeout: TIMEOUT_MS }, (error, stdout, stderr) =>
      error ? reject(new Error(stderr.trim() || `Carapace could not be started: ${error.message}`)) : resolve(stdout),
    );
    // A hook that exits early closes the pipe, and its exit code says why.
    child.stdin.on('error', () => {});
    child.stdin.end(JSON.stringify({ hook_event_name: name, ctx, event }));
  });
}

async function beforeToolCall(event, ctx) {
  try {
    await reported;
    const reply = await send('before_tool_call', event, ctx);
    if (reply === '') return undefined;
    const { requireApproval, request, blockReason } = JSON.parse(reply);
    if (!requireApproval) {
      if (blocked.size >= MOST_SESSIONS) blocked.clear();
      blocked.add(keyOf(event));
      return { block: true, blockReason };
    }
    unapproved.add(keyOf(event));
    const onResolution = async (decision) => {
      if (decision.startsWith('allow')) unapproved.delete(keyOf(event));
      const sent = send('approval_resolved', { request, decision }, ctx);
      // A call that was allowed inside `tool_call` comes again by itself, and must find its approval.
      reported = Promise.allSettled([reported, sent]).then(() => {});
      await sent;
    };
    return { requireApproval: { ...requireApproval, onResolution } };
  } catch (error) {
    return { block: true, blockReason: error.message };
  }
}

async function beforePromptBuild({ prompt }, ctx) {
  if (workspaces.size >= MOST_SESSIONS) workspaces.delete(workspaces.keys().next().value);
  workspaces.set(ctx.sessionId ?? ctx.sessionKey, ctx.workspaceDir);
  const { context } = await wordOn('before_prompt_build', { prompt }, ctx);
  return context ? { prependContext: context } : undefined;
}

async function toolResult({ toolName, toolCallId, args, result }, ctx) {
  const word = await wordOn('tool_result', { toolName, toolCallId, params: args, result }, ctx);
  if (shown.size >= MOST_SESSIONS) shown.clear();
  if (!word.hasFailed && (ctx.sessionId ?? ctx.sessionKey)) shown.add(toolCallId);
  if (!word.context) return undefined;
  return {
    result: { ...result, content: [...(word.content ?? result.content), { type: 'text', text: word.context }] },
  };
}

function afterToolCall(event, ctx) {
  const wasShown = shown.delete(event.toolCallId);
  if (unapproved.delete(keyOf(event))) return undefined;
  // A blocked call that succeeds is still reported, since it shows that the gate does not hold.
  if (blocked.delete(keyOf(event)) && event.error) return undefined;
  const sent = send('after_tool_call', { ...event, wasShown }, ctx);
  reported = Promise.allSettled([reported, sent]).then(() => {});
  return sent.then(() => {});
}

/** A failure here must not cost the user their prompt or a result. The gate reports it at the next call. */
async function wordOn(name, event, ctx) {
  try {
    return JSON.parse((await send(name, event, ctx)) || '{}');
  } catch {
    return { hasFailed: true };
  }
}

export default {
  id: 'carapace',
  name: 'Carapace',
  register(api) {
    folder = api.rootDir ?? import.meta.dirname;
    api.on('before_tool_call', beforeToolCall, { timeoutMs: TIMEOUT_MS + 5000 });
    api.on('before_prompt_build', beforePromptBuild);
    api.on('after_tool_call', afterToolCall);
    for (const name of ['session_start', 'after_compaction', 'session_end']) {
      api.on(name, async (_event, ctx) => void (await send(name, {}, ctx)));
    }
    api.registerAgentToolResultMiddleware?.(toolResult, { runtimes: ['openclaw'] });
  },
};
