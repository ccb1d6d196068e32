import { join } from 'node:path';
import { fieldsOf } from '../../core/text/json.ts';
import type { Json } from '../shared/hook-protocol.ts';
import {
  OpenCalls,
  type RecordedEvent,
  type RecordReader,
  recorded,
  type TranscriptFormat,
  type TranscriptOrigin,
} from '../shared/transcripts.ts';
import { copilotFolder } from './folder.ts';
import { HOOKS } from './hooks.ts';

/** Copilot CLI has well over a hundred kinds of record. Those of these families hold no prompt, call or result. */
const WITHOUT_EVENTS =
  /^(?:abort$|(?:session|assistant|system|hook|permission|subagent|skill|model|mcp|sandbox|workflow|human_response|tool_search)\.)/;

/** A subagent's records lie in its conversation's file, and a resumed session goes on in the same file. */
export const TRANSCRIPTS: TranscriptFormat = {
  folders: (env) => [join(copilotFolder(env), 'session-state')],
  paths: /^[^/]+\/events\.jsonl$/,
  depth: 1,
  sessionIn({ type, data }) {
    const { sessionId, copilotVersion } = fieldsOf(data);
    return type === 'session.start' && copilotVersion && typeof sessionId === 'string' ? sessionId : undefined;
  },
  reader,
};

function reader({ session }: TranscriptOrigin): RecordReader {
  const calls = new OpenCalls();
  let cwd: unknown;
  const hook = (hook_event_name: string, fields: Json, id?: unknown): RecordedEvent[] =>
    recorded(HOOKS, { hook_event_name, session_id: session, cwd, ...fields }, id);

  return (record) => {
    const data = fieldsOf(record.data);
    switch (record.type) {
      case 'session.start':
      case 'session.resume':
      case 'session.context_changed':
        cwd = fieldsOf(data.context ?? data).cwd ?? cwd;
        return [];
      case 'user.message':
        // A skill's text and a subagent's task are recorded as the user's, with a source that says otherwise.
        return record.agentId || /^(?:agent|skill)-/.test(String(data.source))
          ? []
          : hook('UserPromptSubmit', { prompt: data.content });
      case 'tool.execution_start': {
        const call = { tool_name: data.toolName, tool_input: data.arguments ?? {} };
        calls.add(data.toolCallId, call);
        return hook('PreToolUse', call, data.toolCallId);
      }
      case 'tool.execution_complete': {
        const call = calls.take(data.toolCallId);
        const { code, message } = fieldsOf(data.error);
        if (!call || code === 'denied' || code === 'rejected') return [];
        const { content } = fieldsOf(data.result);
        return content === undefined
          ? hook('PostToolUseFailure', { ...call, error: message })
          : hook('PostToolUse', { ...call, tool_result: { textResultForLlm: content } });
      }
      case 'tool.user_requested':
        return [];
      default:
        return WITHOUT_EVENTS.test(String(record.type)) ? [] : undefined;
    }
  };
}
