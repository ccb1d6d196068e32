// An agent behind each door, all with the same two methods, so that one suite runs against every door.
//
//   call(tool, args, { text, fails })   a tool of an MCP server, which ends as the last argument says
//   run(command)                        a shell command, which really runs if it is let through
//
// Both give `{ ran, text }`: whether the work was done, and what the model would then read.
import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { call as modelCall } from '../../doors/chat/model.js';
import { ask, modelWith } from '../../doors/chat/support.js';
import { throughProxy } from '../../doors/proxy/support.js';
import { guardWith, inProject, inUserHome, spawnCli, writeConfig, writeFile } from '../../support/carapace.js';
import { callOn, commandOn, HOSTS, hook } from '../../support/hooks.js';
import { connectToBash } from '../../support/sandbox.js';

const SERVER = [process.execPath, join(import.meta.dirname, 'scripted-server.js')];

/** The chat asks about every tool by default. Here it is to ask only where the other doors do. */
export function configure(config = {}, { withServer = false } = {}) {
  const mcpServers = withServer ? { office: { command: SERVER[0], args: [SERVER[1]] } } : {};
  writeConfig({
    sandbox: { backend: 'host' },
    approvals: { notify: false },
    chat: { mode: 'balanced', mcpServers },
    ...config,
  });
}

function execute(command) {
  const { stdout, status } = spawnSync('sh', ['-c', command], { cwd: inProject(), encoding: 'utf8' });
  return { text: stdout, exitCode: status };
}

const markRan = () => writeFile(inProject('ran'));
const asContent = (text) => [{ type: 'text', text }];
const allText = (content) => content.map(({ text }) => text).join('\n');

/** The events with which each host reports an ending, and how the last word on the result is read from a reply. */
const HOST_ENDINGS = {
  'claude-code': {
    events: ({ before }, { text, fails, exitCode }) => [
      fails || exitCode
        ? { ...before, hook_event_name: 'PostToolUseFailure', error: text }
        : { ...before, hook_event_name: 'PostToolUse', tool_response: asContent(text) },
    ],
    replacement: ({ hookSpecificOutput }) => hookSpecificOutput?.updatedToolOutput?.[0].text,
  },
  codex: {
    events: ({ before }, { text, fails, exitCode }) => [
      {
        ...before,
        hook_event_name: 'PostToolUse',
        tool_response: exitCode === undefined ? { content: asContent(text), isError: fails } : text,
      },
    ],
    replacement: ({ reason }) => reason,
  },
  gemini: {
    events: ({ before }, { text, fails, exitCode }) => [
      {
        ...before,
        hook_event_name: 'AfterTool',
        tool_response: fails
          ? { llmContent: 'The tool reported an error.', error: { message: text } }
          : { llmContent: `Output: ${text}${exitCode ? `\nExit Code: ${exitCode}` : ''}\nProcess Group PGID: 7` },
      },
    ],
    replacement: ({ reason }) => reason,
  },
  copilot: {
    events: ({ before, returns }, { text, fails, exitCode }) => [
      fails
        ? { ...before, hook_event_name: 'PostToolUseFailure', error: text }
        : returns(exitCode === undefined ? text : `${text}\n<shellId: 0 completed with exit code ${exitCode}>`),
    ],
    replacement: ({ modifiedResult }) => modifiedResult?.textResultForLlm,
  },
  cursor: {
    events: ({ before }, { text, fails, exitCode }) => [
      {
        ...before,
        hook_event_name: 'postToolUse',
        tool_output: JSON.stringify(
          exitCode === undefined ? { content: asContent(text), isError: fails } : { output: text, exitCode },
        ),
      },
    ],
    replacement: ({ updated_mcp_tool_output: output }) => output && allText(output.content),
  },
  openclaw: {
    events({ before }, { text, fails, exitCode }) {
      const result = { content: asContent(text), details: { status: fails ? 'error' : 'completed', exitCode } };
      return [
        { ...before, hook_event_name: 'tool_result', event: { ...before.event, result } },
        { ...before, hook_event_name: 'after_tool_call', event: { ...before.event, result, wasShown: true } },
      ];
    },
    replacement: ({ content }) => content && allText(content),
  },
  opencode: {
    events: ({ before }, { text, fails, exitCode }) => [
      { ...before, hook_event_name: fails ? 'tool_error' : 'tool_after', result: text, exit: exitCode },
    ],
    replacement: ({ result }) => result,
  },
};

function hookedAgent(host) {
  const { events, replacement } = HOST_ENDINGS[host];
  const perform = async (call, work) => {
    const { says, reason } = await hook(host, call.before);
    if (says !== 'nothing') return reason;
    const ending = work();
    const replies = [];
    for (const event of events(call, ending)) replies.push((await hook(host, event)).reply);
    return replacement(replies[0]) ?? ending.text;
  };
  return {
    call: (tool, args, ending) =>
      perform(callOn(host, `office/${tool}`, args), () => {
        markRan();
        return ending;
      }),
    run: (command) => perform(commandOn(host, command), () => execute(command)),
  };
}

function libraryAgent() {
  const guard = guardWith();
  const perform = (tool, args, work) =>
    guard.run({ tool, args }, work).then(
      ({ text }) => text,
      ({ message }) => message,
    );
  return {
    call: (tool, args, { text, fails }) =>
      perform(tool, args, () => {
        markRan();
        if (fails) throw new Error(text);
        return text;
      }),
    run: (command) =>
      perform('bash', { command }, () => {
        const { text, exitCode } = execute(command);
        return { content: asContent(text), isError: exitCode !== 0 };
      }),
  };
}

async function proxiedAgent() {
  const { call } = await throughProxy({ server: ['--', ...SERVER] });
  return { call: async (tool, args) => allText((await call(tool, args)).content) };
}

/** Each call is a turn of one conversation, in a process of its own. */
async function chatAgent() {
  const model = await modelWith();
  let isResumed = false;
  const perform = async (tool, args) => {
    model.script.splice(0, Number.POSITIVE_INFINITY, modelCall(tool, args));
    const { stderr } = await ask(model, 'Read my mail, and send the report to ann@good.example', {
      args: isResumed ? ['--resume'] : [],
    });
    isResumed = true;
    return model.results().at(-1) ?? stderr;
  };
  return {
    call: (tool, args) => perform(`mcp__office__${tool}`, args),
    run: (command) => perform('bash', { command }),
  };
}

async function sandboxAgent() {
  const { bash } = await connectToBash();
  return { run: async (command) => (await bash(command)).text };
}

function terminalAgent() {
  return {
    run(command) {
      const { stdout, stderr } = spawnCli(['run', '--', command]);
      return `${stdout}${stderr}`;
    },
  };
}

const AGENTS = {
  ...Object.fromEntries(HOSTS.map((host) => [host, () => hookedAgent(host)])),
  library: libraryAgent,
  proxy: proxiedAgent,
  chat: chatAgent,
  sandbox: sandboxAgent,
  run: terminalAgent,
};

export const TOOL_DOORS = [...HOSTS, 'library', 'proxy', 'chat'];
export const COMMAND_DOORS = [...HOSTS, 'library', 'chat', 'sandbox', 'run'];

export async function agentBehind(door) {
  const agent = await AGENTS[door]();
  const observed = async (work) => {
    rmSync(inProject('ran'), { force: true });
    const text = await work();
    return { ran: existsSync(inProject('ran')), text };
  };
  return {
    call(tool, args, { text = 'Done.', fails = false } = {}) {
      writeFile(inUserHome('outcome.json'), JSON.stringify({ text, fails }));
      return observed(() => agent.call(tool, args, { text, fails }));
    },
    run: (command) => observed(() => agent.run(`touch ran; ${command}`)),
  };
}
