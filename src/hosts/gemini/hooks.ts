import type { CallStatus, ToolCall, ToolOperation } from '../../core/actions/tools/tool-call.ts';
import { visibleText } from '../../core/text/hidden.ts';
import { fieldsOf, isObject } from '../../core/text/json.ts';
import { maybeTextAt, objectAt, textAt, typedPrompt } from '../shared/event-fields.ts';
import type { HookProtocol, Json } from '../shared/hook-protocol.ts';
import { changedText, contextReply } from '../shared/replies.ts';
import { operationOf } from '../shared/tools.ts';
import { TOOLS } from './tools.ts';

/** It has no `prompt`, because Gemini's own hides the reason, and a headless run waits at it for ever. */
export const HOOKS: HookProtocol = {
  gateEvent: 'BeforeTool',
  tools: TOOLS,
  read(event) {
    const name = textAt(event, 'hook_event_name');
    if (!/^(?:Session(?:Start|End)|BeforeAgent|(?:Before|After)Tool)$/.test(name)) return undefined;
    const where = { session: textAt(event, 'session_id'), cwd: maybeTextAt(event, 'cwd') };
    if (name.startsWith('Session')) return { ...where, kind: name === 'SessionStart' ? 'start' : 'end' };
    if (name === 'BeforeAgent') return { ...where, kind: 'prompt', prompt: typedPrompt(event) };
    const tool = textAt(event, 'tool_name');
    const args = objectAt(event, 'tool_input');
    const mcp = isObject(event.mcp_context) ? event.mcp_context : undefined;
    const call: ToolCall = mcp
      ? { tool, args, server: textAt(mcp, 'server_name'), shortName: textAt(mcp, 'tool_name') }
      : { tool, args, operation: operationOf(TOOLS, tool, args) };
    if (name === 'BeforeTool') return { ...where, kind: 'before', call };
    const status = statusOf(fieldsOf(event.tool_response), call.operation);
    return { ...where, kind: 'after', call, status, output: outputOf(event.tool_response) };
  },
  stop: ({ reason }) => ({ decision: 'deny', reason }),
  inform(event, { context, maskedOutput, mark }) {
    // Gemini fences every result itself, and reports a replaced one as an error. That is worth it only to take text out.
    const reason = changedText(outputOf(event.tool_response), { maskedOutput, mark: mark && visibleText });
    return reason === undefined ? contextReply(event, context) : { decision: 'block', reason: `${context}\n${reason}` };
  },
};

/** What the model reads of a result: its content, and the message of its error. */
function outputOf(response: unknown): unknown {
  const { llmContent, error } = fieldsOf(response);
  if (llmContent === undefined) return response;
  const parts = [llmContent].flat().map((part) => (typeof part === 'string' ? { text: part } : fieldsOf(part)));
  const blocks = parts.map((part) => (typeof part.text === 'string' ? { text: withoutFence(part.text) } : part));
  const { message } = fieldsOf(error);
  const isNews = typeof message === 'string' && !blocks.some(({ text }) => String(text).includes(message));
  return isNews ? [...blocks, { text: message }] : blocks;
}

/** Gemini puts every result between these tags. */
function withoutFence(text: string): string {
  return text.startsWith('<untrusted_context>\n') ? text.slice(20).replace(/\n<\/untrusted_context>$/, '') : text;
}

/** Gemini ends a command's output with these lines. It gives the first only for a failure, and the second for a kill. */
const COMMAND_ENDING =
  /(?:^|\n)(?=Exit Code: |Signal: )(Exit Code: -?\d+\n?)?(?:Signal: \w+\n?)?(?:Background PIDs: [\d, ]+\n?)?(?:Process Group PGID: \d+)?\s*$/;
const COMMAND_CANCELLED = /^Command was (?:automatically )?cancelled/;

/** A command that fails is no error to Gemini: only the text of its result says so. */
function statusOf({ llmContent, error }: Json, operation: ToolOperation | undefined): CallStatus {
  if (error) return 'failure';
  const text = operation?.kind === 'run' ? fieldsOf([outputOf({ llmContent })].flat()[0]).text : undefined;
  if (typeof text !== 'string') return 'success';
  const [ending, exitCode] = COMMAND_ENDING.exec(text.slice(-1000)) ?? [];
  if (exitCode !== undefined) return /: 0\b/.test(exitCode) ? 'success' : 'failure';
  return ending !== undefined || COMMAND_CANCELLED.test(text) ? 'partial' : 'success';
}
