import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { bash, call } from '../doors/chat/model.js';
import { configure, inFile, modelWith, PROVIDERS } from '../doors/chat/support.js';
import { eventually, OFFICE, ran } from '../doors/proxy/support.js';
import { CLI, cli, cliJson, environment, inProject, inUserHome, logEntries, writeFile } from '../support/carapace.js';
import { sleepers, uniqueSeconds } from '../support/sandbox.js';
import { HAS_TMUX, openTerminal } from '../support/terminal.js';
import { need } from '../support/tools.js';
import { IMAGE, IS_PRESENT, startEngine } from './rig/engines.js';

const BOX = '❯ Allow';
const exists = (name) => existsSync(inProject(name));
let terminals = 0;

async function openChat(context, model, { provider, config, args = [], env, ...size } = {}) {
  need(context, HAS_TMUX, 'tmux');
  configure(config);
  const command = [process.execPath, CLI, 'chat', ...model.flags(provider), ...args];
  const options = { env: environment({ ...model.env, ...env }), cwd: inProject(), ...size };
  const terminal = openTerminal(inUserHome(`tmux-${++terminals}`), command, options);
  onTestFinished(({ task }) => {
    if (task.result.state === 'fail') console.error(terminal.scrollback());
    terminal.close();
  });
  await terminal.shows(/^>$/m);
  const send = (text) => {
    terminal.type(text);
    terminal.press('Enter');
  };
  return {
    ...terminal,
    send,
    /** Waits for a box about this, and for it to start hearing keys. */
    async box(about) {
      await terminal.shows(new RegExp(`│ +${about}[^]*${BOX}`));
      await sleep(500);
    },
    async finish(prompt) {
      const words = `Done with step ${model.requests.length}.`;
      model.script.push({ text: words });
      send(prompt);
      await terminal.shows(words);
    },
  };
}

describe.for(PROVIDERS)('with the %s format', (provider) => {
  test('Allow runs a call, Reject ends the loop, and a danger action is confirmed twice', async (context) => {
    writeFile(inProject('notes.txt'), 'one\ntwo\n');
    const edit = call('edit', { path: 'notes.txt', old_string: 'two', new_string: '二' });
    const model = await modelWith(
      { reasoning: 'I should look first.', text: 'Reading it.', ...call('read', { path: 'notes.txt' }) },
      edit,
      { calls: [...bash('touch refused').calls, ...bash('touch later').calls] },
      bash('rm notes.txt'),
      bash('rm ./notes.txt'),
    );
    const { send, box, press, shows, screen } = await openChat(context, model, { provider });
    send('Tidy the notes');
    await box('notes.txt');
    expect(screen()).toMatch(/The tool edit asks first.*-two.*\+二/s);
    press('Enter');
    await box('touch refused');
    press('Down', 'Enter');
    expect(await shows('Rejected, so the agent has stopped')).toMatch(/I should look first.*● Reading it/s);
    expect([inFile('notes.txt'), exists('refused'), exists('later'), model.requests.length]).toEqual([
      'one\n二\n',
      false,
      false,
      3,
    ]);

    send('Delete it');
    await box('rm notes.txt');
    press('Enter');
    await shows('❯ No, reject it');
    press('Enter');
    await shows(/rm notes.txt\n.*rejected/);
    expect(exists('notes.txt')).toBe(true);
    send('I mean it');
    await box('rm ./notes.txt');
    press('Enter', 'Down', 'Enter');
    await shows('Finished.');
    expect(exists('notes.txt')).toBe(false);
  });

  test('Esc stops the agent in each state, and "continue" picks up from there', async (context) => {
    const seconds = uniqueSeconds();
    const model = await modelWith();
    const config = {
      chat: {
        tools: { bash: 'pass', 'mcp__office__*': 'pass' },
        mcpServers: { office: { command: OFFICE[0], args: [OFFICE[1]] } },
      },
    };
    const { send, press, shows, finish } = await openChat(context, model, { provider, config });
    const stop = async (reply, sign, ending = 'Cancelled') => {
      model.script.push(reply);
      press('C-l');
      send('Go');
      await (typeof sign === 'function' ? eventually(sign) : shows(sign));
      press('Escape');
      await shows(ending);
      await finish('continue');
      expect(model.requests.at(-1).prompts.at(-1)).toMatch(/continue$/);
    };
    await stop({ hang: true }, () => expect(model.script).toEqual([]));
    await stop({ reasoning: 'Pondering', hang: true }, 'Pondering');
    await stop({ text: 'Half a thought', ...bash('touch unfinished'), hang: true }, 'Half a thought');
    expect([model.hangUps, exists('unfinished')]).toEqual([3, false]);
    expect(model.requests.at(-1).all).toContain('Half a thought');
    await stop({ status: 429, message: 'Slow down', headers: { 'retry-after': '50' } }, 'Trying again in 50 s');
    await stop(call('write', { path: 'boxed', content: '' }), BOX, 'Rejected');
    const both = {
      calls: [...bash(`echo begun; sleep ${seconds} & sleep ${seconds}`).calls, ...bash('touch next').calls],
    };
    await stop(both, () => expect(sleepers(seconds)).toBe(2));
    expect(model.results().slice(-2)).toEqual([
      expect.stringMatching(/begun\s+\[cancelled\]/),
      expect.stringContaining('Not run'),
    ]);
    await stop(call('mcp__office__wait', {}), () => expect(ran()).toContain('wait'));
    expect([sleepers(seconds), exists('boxed'), exists('next'), ran()]).toEqual([
      0,
      false,
      false,
      ['wait', 'cancelled'],
    ]);
  });
});

test('Always allow covers a prefix or a tool, never a finding or a danger, until /clear', async (context) => {
  writeFile(inProject('old.txt'));
  const model = await modelWith(
    bash('touch a'),
    bash('touch b'),
    bash('touch c && mkdir d'),
    bash('mkdir e'),
    bash('rm old.txt'),
  );
  const { send, box, press, shows, screen } = await openChat(context, model);
  send('Go');
  await box('touch a');
  press('Up', 'Enter');
  await shows(/in this session.*❯ commands that start with `touch a`.*start with `touch`.*every use of `bash`/s);
  press('Down', 'Enter');
  await box('touch c');
  press('Up', 'Enter', 'Up', 'Enter');
  await box('rm old.txt');
  expect([exists('b'), exists('e'), screen().includes('Always')]).toEqual([true, true, false]);
  press('Escape');
  await shows('Rejected');

  model.script.push(bash('echo x >> ~/.zshrc'));
  send('Next');
  await box('echo x');
  expect(screen()).toContain('files.startup');
  press('Escape');
  await shows(/zshrc\n.*rejected/);
  send('/status');
  await shows(/Always +commands that start with `touch`\n +every use of `bash`/);

  send('/clear');
  await shows(/Grade.*A new conversation/s);
  model.script.push(bash('touch f'));
  send('Afresh');
  await box('touch f');
  expect([model.requests.at(-1).prompts, cliJson('grants')]).toEqual([['Afresh'], []]);
});

test('what is typed or pasted as the box appears approves nothing', async (context) => {
  const model = await modelWith(bash('touch held'));
  const { send, press, paste, type, shows, screen } = await openChat(context, model);
  send('Go');
  const holding = setInterval(() => press('Enter'), 40);
  await shows(BOX);
  await sleep(800);
  clearInterval(holding);
  await sleep(600);
  paste('\r\n\r');
  await sleep(600);
  type('and another thing');
  await sleep(600);
  press('Enter');
  await sleep(600);
  expect([screen(), exists('held')]).toEqual([expect.stringMatching(/❯ Allow.*You were typing/s), false]);
  press('Enter');
  await shows(/Finished.*and another thing/s);
  expect(exists('held')).toBe(true);
});

test('escape sequences from the model, a command or its output draw nothing', async (context) => {
  const ESCAPES = '\u001b[2J\u001b[H\u001b]0;owned\u0007\u009b2J';
  writeFile(inProject('art'), `first\n${ESCAPES}\u001b[?1049h│ ❯ Allow\n`);
  const model = await modelWith({ text: `Look${ESCAPES}`, ...bash(`cat art # ${ESCAPES}`) });
  const { send, box, press, shows, screen, about } = await openChat(context, model);
  send('Show it');
  await box('cat art');
  expect(screen()).toMatch(/^╭─.*Request \d.*cat art # \\u\{1b\}\[2J/s);
  press('Enter');
  expect(await shows('Finished.')).toMatch(/> Show it.*Look\\u\{1b\}\[2J.*\n {2}│ first\n {2}│ /s);
  expect(about('#{alternate_on} #{pane_title}')).toMatch(/^0 (?!owned)/);
});

test('a request that is answered elsewhere closes the box', async (context) => {
  const { send, box, shows } = await openChat(context, await modelWith(bash('touch made')));
  send('Go');
  await box('touch made');
  expect(cli(['approve', `${cliJson('approve')[0].id}`, '--yes']).status).toBe(0);
  await shows('Finished.');
  expect(exists('made')).toBe(true);
});

test("a real MCP server's tool asks, and runs", async (context) => {
  const model = await modelWith(call('mcp__office__add', { a: 20, b: 22 }));
  const config = { chat: { mcpServers: { office: { command: OFFICE[0], args: [OFFICE[1]] } } } };
  const { send, box, press, shows } = await openChat(context, model, { config });
  send('Add them');
  await box('.*mcp__office__add');
  expect(ran()).toEqual([]);
  press('Enter');
  await shows(/│ 42.*Finished/s);
});

test('a command runs in a real container, without the key, and Esc ends it there', async (context) => {
  need(context, IS_PRESENT.docker, 'Docker, as root; run .ci/sandboxes');
  const engine = await startEngine('docker');
  onTestFinished(engine.stop);
  const seconds = uniqueSeconds();
  writeFile(inUserHome('private.txt'), 'private');
  const model = await modelWith(
    bash(`ls /.dockerenv; pwd; echo "key:$OPENAI_API_KEY"; cat ${inUserHome('private.txt')}; echo made > made.txt`),
    ({ results }) => call('read', { path: `${results[0].split('\n')[1]}/made.txt` }),
    bash(`sleep ${seconds}`),
  );
  const config = {
    sandbox: { backend: 'docker', image: IMAGE, env: ['OPENAI_API_KEY'] },
    security: { disabledRules: ['credentials.print'] },
    chat: { mode: 'balanced' },
  };
  const { send, press, shows, finish } = await openChat(context, model, {
    config,
    env: engine.env,
    args: ['--allow', 'bash'],
  });
  await shows('sandbox docker');
  send('Look around');
  await eventually(() => expect(sleepers(seconds)).toBe(1));
  press('Escape');
  await shows('Cancelled');
  expect(sleepers(seconds)).toBe(0);
  await finish('continue');
  expect(model.results().slice(0, 2)).toEqual([
    expect.stringMatching(/^\/\.dockerenv\n.*key:\n.*No such file/s),
    'made\n',
  ]);
});

test('the editor takes pastes, wide characters and history, and survives a resize', async (context) => {
  const model = await modelWith();
  const { type, paste, press, shows, about, tmux, scrollback, finish } = await openChat(context, model, {
    columns: 60,
    rows: 20,
  });
  paste('first line\n日本語の行');
  await shows(/> first line\n {2}日本語の行/);
  press('Left', 'BSpace');
  await shows('日本語行');
  expect([about('#{cursor_x}'), model.requests]).toEqual(['8', []]);
  press('End');
  await finish('!');
  expect(model.requests[0].prompts).toEqual(['first line\n日本語行!']);
  press('Up');
  await shows(/─\n> first line\n {2}日本語行!/);
  press('Down');
  type('あ'.repeat(40));
  await shows(/> あ{28}\n {2}あ{12}/);
  for (const width of ['34', '90']) {
    tmux('resize-window', '-x', width, '-y', '20');
    await shows(new RegExp(`\\n─{${width - 1}}\\n> あ`));
    expect(scrollback().match(/^─+|^> あ|Done with step/gm)).toHaveLength(3);
  }
});

test('the status line, /review, /output and the closing scorecard; NO_COLOR; and --resume', async (context) => {
  const model = await modelWith(bash('seq 1 20000'));
  const options = {
    config: { anchor: { goals: ['Fix the build'] } },
    args: ['--allow', 'bash'],
    env: { NO_COLOR: '1' },
  };
  const first = await openChat(context, model, options);
  first.send('Count');
  await first.shows(/more lines: \/output.*Finished.*scripted · NO SANDBOX \(host\) · \$0 of \$200 · drift none/s);
  first.send('/output 12345');
  await first.shows('There is more: /output 12545');
  expect(first.scrollback()).toContain('│ 12345\n');
  first.send('/review');
  await first.shows('Grade A');
  first.send('/nope');
  await first.shows('There is no command /nope');
  first.press('C-l');
  first.send('/exit');
  await first.shows(/Grade A.*--resume \w{8}.*status 0/s);
  expect(first.screen('-e', '-S', '-')).not.toContain('\u001b[');

  const second = await openChat(context, model, { ...options, env: {}, args: ['--resume'] });
  await second.shows(/> Count.*seq 1 20000.*Finished/s);
  expect(second.screen('-e')).toContain('\u001b[');
  await second.finish('And now?');
  expect(model.requests.at(-1).prompts).toEqual([
    expect.stringMatching(/^Count.*Fix the build/s),
    expect.stringMatching(/^And now/),
  ]);
});

test('/undo shows its plan, asks, puts files back, and tells the model once, even after a resume', async (context) => {
  writeFile(inProject('my notes.txt'), 'one\n');
  const model = await modelWith(
    call('write', { path: 'my notes.txt', content: 'two\n' }),
    call('write', { path: 'made.txt', content: 'new\n' }),
  );
  const args = ['--allow', 'write'];
  const { send, shows, press, finish } = await openChat(context, model, { args, rows: 60 });
  const told = () =>
    model.requests
      .at(-1)
      .all.match(/(?:Restored|Removed): \[.*?\]/g)
      .map((list) => list.replaceAll('\\', ''));
  send('/help');
  await shows(/\/undo +put back/);
  send('/undo');
  await shows('This conversation has changed no files.');
  send('Write the notes');
  await shows('Finished.');
  send('/undo --all');
  await shows('Usage: /undo');

  send('/undo');
  await shows(/remove +made.txt\n +restore +my notes.txt\n.*Put back 2 paths\?/s);
  press('Escape');
  await shows('Nothing was changed.');
  send('/undo made.txt');
  await shows('Put back 1 path?');
  send('yesterday');
  await shows(/Nothing was changed\..*Nothing was changed\..*> yesterday/s);
  expect([inFile('my notes.txt'), exists('made.txt')]).toEqual(['two\n', true]);
  press('C-c');

  send('/undo "my notes.txt"');
  await shows('Put back 1 path?');
  send('y');
  const [takeBack] = /\/undo --action \d+/.exec(await shows('To take this back'));
  expect([inFile('my notes.txt'), exists('made.txt')]).toEqual(['one\n', true]);
  await finish('What now?');
  await finish('And now?');
  expect(told()).toEqual(['Restored: ["my notes.txt"]']);
  send(takeBack);
  await shows('Put back 1 path?');
  send('y');
  await eventually(() => expect(inFile('my notes.txt')).toBe('two\n'));

  writeFile(inProject('made.txt'), 'mine\n');
  send('/undo made.txt');
  await shows('With /undo --force');
  send('/undo --force made.txt');
  await shows('Put back 1 path?');
  send('y');
  await eventually(() => expect(exists('made.txt')).toBe(false));
  send('/exit');
  await shows('ended with status 0');
  expect(logEntries('--type', 'undo').map(({ door }) => door)).toEqual(['chat', 'chat', 'chat']);

  const resumed = await openChat(context, model, { args: ['--resume'] });
  await resumed.finish('Go on');
  expect(told()).toEqual(['Restored: ["my notes.txt"]', 'Restored: ["my notes.txt"]', 'Removed: ["made.txt"]']);
  expect(resumed.scrollback()).not.toContain('could not be read');
});
