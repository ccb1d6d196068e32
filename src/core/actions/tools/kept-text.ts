import type { CallAnalysis } from './analysis.ts';
import type { KeptText } from './tool-call.ts';

// Each pattern is tested against the words of a tool's action and name, with a space on each side of each.

const TAKES_AWAY = / (?:delete|remove|forget|clear|cancel|pause|disable|stop|recall|limit|usage) /;
const STORES = / (?:save|store|add|create|write|update|edit|append|insert|upsert|put|set|record|replace|register|new) /;
const MEMORY = / (?:memory|memories|observations?) /;
/** These names say it all. The last two are those of the reference memory server. */
const ALWAYS_MEMORY = / (?:remember|memori[sz]e|create entities|create relations) /;
const JOB =
  / (?:cron|crons|cronjob|crontab|automations?|routines?|wakeup|(?:scheduled|recurring) (?:task|job|prompt|action|run)s?) /;
const SCHEDULES =
  / schedule (?:\w+ )?(?:task|job|prompt|agent|run|command|wakeup|cron)s? | (?:create|add|update) schedule $/;
const PROMPT_KEY = /^(?:prompt|instructions?|message|text|task|command|script)$/;

/** Guesses from its name whether a tool keeps text for the agent to act on later. */
export function guessKeptText({ tool, call, readings }: CallAnalysis): KeptText | undefined {
  // A server's name may be all that says where the text goes, as in `memory__add`.
  const name = /^(?:memory|cron)$/i.test(call.server ?? '') ? ` ${call.server?.toLowerCase()}${tool.name}` : tool.name;
  if (tool.type === 'read' || TAKES_AWAY.test(name)) return undefined;
  const texts = readings.filter(({ leaf }) => typeof leaf.value === 'string');
  const join = (chosen: typeof texts): string => chosen.map(({ text }) => text).join('\n');
  if (ALWAYS_MEMORY.test(name) || (STORES.test(name) && MEMORY.test(name)))
    return { store: 'memory', content: join(texts) };
  if (!SCHEDULES.test(name) && !(STORES.test(name) && JOB.test(name))) return undefined;
  const prompts = texts.filter(({ key }) => PROMPT_KEY.test(key));
  return { store: 'schedule', content: join(prompts.length > 0 ? prompts : texts) };
}
