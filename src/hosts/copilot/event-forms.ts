import { parseOrKeep } from '../../core/actions/tools/arguments.ts';
import { isObject } from '../../core/text/json.ts';
import { Refusal } from '../../core/text/refusal.ts';
import type { Json } from '../shared/hook-protocol.ts';

// `install` spells the events' names as `PreToolUse`, and Copilot CLI then sends them much as Claude Code does. A hook that a user
// lists under `preToolUse` gets the same facts with other keys, and without the event's name.

/** Each event, by a key that none of those after it has. */
const EVENT_BY_KEY = Object.entries({
  toolResult: 'PostToolUse',
  toolArgs: 'PreToolUse',
  transformedPrompt: 'UserPromptTransformed',
  prompt: 'UserPromptSubmit',
  source: 'SessionStart',
  trigger: 'PreCompact',
  transcriptPath: 'Stop',
  reason: 'SessionEnd',
});

/** Restates an event of the second form in the first. Throws if it is in neither. */
export function withEventName(event: Json): Json {
  if ('hook_event_name' in event) return event;
  const [, name] = EVENT_BY_KEY.find(([key]) => key in event) ?? [];
  if (name === undefined) throw new Refusal('"hook_event_name" is missing');
  return {
    ...event,
    hook_event_name: name === 'PreToolUse' && 'error' in event ? 'PostToolUseFailure' : name,
    session_id: event.sessionId,
    parent_agent_id: event.parentAgentId,
    tool_name: event.toolName,
    tool_input: argumentsIn(event.toolArgs),
    tool_result: event.toolResult,
  };
}

/** Older releases send the arguments as JSON text. Any other text is the input of a tool that takes free text. */
function argumentsIn(given: unknown): unknown {
  const parsed = typeof given === 'string' ? parseOrKeep(given) : given;
  return isObject(parsed) ? parsed : given;
}
