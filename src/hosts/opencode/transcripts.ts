import { fieldsOf, isObject } from '../../core/text/json.ts';
import { objectAt, textAt } from '../shared/event-fields.ts';
import type { Json } from '../shared/hook-protocol.ts';
import {
  type RecordedEvent,
  type RecordReader,
  recorded,
  type StoredSession,
  type TranscriptDatabase,
  type TranscriptFormat,
  type TranscriptOrigin,
} from '../shared/transcripts.ts';
import { dataFolder } from './folders.ts';
import { HOOKS } from './hooks.ts';

/** Selects the sessions of one conversation: the user's, and those of its subagents at any depth. */
const FAMILY = `WITH RECURSIVE family (id) AS (SELECT ? UNION SELECT s.id FROM session s JOIN family f ON s.parent_id = f.id)`;

/** A record is one message with its parts. opencode keeps these in two tables. */
const RECORD = `SELECT json_object(
    'timestamp', strftime('%Y-%m-%dT%H:%M:%fZ', m.time_created / 1000.0, 'unixepoch'),
    'role', m.data ->> 'role', 'cwd', s.directory, 'worktree', m.data ->> '$.path.root', 'is_from_agent', s.parent_id IS NOT NULL,
    'parts', json((SELECT json_group_array(json(data)) FROM (SELECT data FROM part WHERE message_id = m.id ORDER BY id)))
  ) AS content FROM message m JOIN session s ON s.id = m.session_id WHERE m.id = ?`;

const DATABASE: TranscriptDatabase = {
  table: 'session_share',
  sessions: (query, since) =>
    query<StoredSession>(
      `SELECT id AS session, id AS key, time_created AS startedAt,
         (SELECT total(length(data)) FROM part WHERE session_id = s.id) AS bytes
       FROM session s WHERE parent_id IS NULL AND time_updated >= ?`,
      since,
    ),
  *records(query, session) {
    const messages = query<{ id: string; bytes: number }>(
      `${FAMILY} SELECT id, (SELECT total(length(data)) FROM part WHERE message_id = m.id AND session_id = ?) AS bytes
       FROM message m WHERE session_id IN family ORDER BY time_created, id`,
      session,
      session,
    );
    for (const { id, bytes } of messages)
      for (const { content } of query<{ content: string }>(RECORD, id)) yield { content, bytes };
  },
};

export const TRANSCRIPTS: TranscriptFormat = {
  folders: (env) => [dataFolder(env)],
  paths: /^opencode(?:-[\w.-]+)?\.db$/,
  depth: 0,
  sessionIn: () => undefined,
  reader,
  database: DATABASE,
};

function reader({ session }: TranscriptOrigin): RecordReader {
  return ({ role, ...message }) => {
    const common = { session_id: session, cwd: message.cwd, worktree: message.worktree };
    if (role === 'user') return recorded(HOOKS, { ...message, ...common, hook_event_name: 'prompt' });
    if (role !== 'assistant') return undefined;
    const parts = [message.parts].flat().filter(isObject);
    return parts.flatMap((part) => (part.type === 'tool' ? eventsOfCall(part, common) : []));
  };
}

function eventsOfCall(part: Json, common: Json): RecordedEvent[] {
  const [tool, state] = [textAt(part, 'tool'), objectAt(part, 'state')];
  const { exit, interrupted } = fieldsOf(state.metadata);
  // The model was cut off before it had written the arguments.
  if (state.status === 'pending' || (interrupted && Object.keys(fieldsOf(state.input)).length === 0)) return [];
  // The record does not say where a server's name ends, so it is taken to hold no `_`.
  const call = { ...common, tool, call_id: part.callID, args: state.input, servers: tool.split('_', 1) };
  const ending =
    state.status === 'completed'
      ? { hook_event_name: 'tool_after', result: state.output, exit }
      : {
          hook_event_name: 'tool_error',
          result: state.error,
          is_interrupted: interrupted ?? state.status === 'running',
        };
  // A fork copies each call with its id and its time.
  const id = `${part.callID} ${fieldsOf(state.time).start}`;
  return [
    ...recorded(HOOKS, { ...call, hook_event_name: HOOKS.gateEvent }, id),
    ...recorded(HOOKS, { ...call, ...ending }),
  ];
}
