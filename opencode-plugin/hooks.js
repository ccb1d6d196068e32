import { Calls } from './calls.js';
import { History } from './history.js';
import { Prompts } from './prompts.js';
import { Sessions } from './sessions.js';

/** The hooks for one project folder. They hand opencode's events to `carapace hook opencode`, and hold no rule. */
export function hooksFor(input) {
  const sessions = new Sessions(input);
  const calls = new Calls(input, sessions);
  const prompts = new Prompts(sessions);
  const history = new History(sessions, calls);
  const listeners = {
    'session.created': ({ info }) => sessions.noteCreated(info),
    'session.compacted': ({ sessionID }) => history.noteCompaction(sessionID),
    'session.deleted': ({ info }) => sessions.end(info.id),
    'message.part.updated': ({ part }) => history.notePart(part),
  };
  return {
    config: (config) => prompts.noteConfig(config),
    event: async ({ event }) => listeners[event.type]?.(event.properties),
    'command.execute.before': (command) => prompts.noteCommand(command),
    'chat.message': ({ sessionID }, prompt) => prompts.hear(sessionID, prompt),
    'tool.execute.before': (call, { args }) => calls.gate(call, args),
    'tool.execute.after': (call, output) => calls.finish(call, output),
    'experimental.chat.messages.transform': (_, { messages }) => history.revise(messages),
    async dispose() {
      await history.settled();
      await sessions.endAll();
    },
  };
}
