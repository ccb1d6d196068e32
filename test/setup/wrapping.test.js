import { once } from 'node:events';
import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import { json } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readDocument } from '../../src/config/documents/document.ts';
import { cli, inHome, inProject, inUserHome, logEntries, writeConfig, writeFile } from '../support/carapace.js';

const APP_DATA = process.platform === 'darwin' ? 'Library/Application Support' : '.config';
const CURSOR = '.cursor/mcp.json';
const CODEX = '.codex/config.toml';

// With no PATH, the hosts of the machine that runs the tests are not found.
const run = (...args) => cli(args, { env: { PATH: '' } });
const install = (...target) => run('install', ...target, '--yes');
const uninstall = (...target) => run('uninstall', ...target, '--yes');
const read = (path) => readFileSync(inUserHome(path), 'utf8');
const plant = (path, content) => writeFile(inUserHome(path), content);
const edit = (path, from, to) => plant(path, read(path).replace(from, to));
const settingsIn = (path) => readDocument(inUserHome(path), path.endsWith('.toml') ? 'toml' : 'json5').value;
const plantServers = (mcpServers) => plant(CURSOR, JSON.stringify({ mcpServers }, null, 2));
const servers = () => settingsIn(CURSOR).mcpServers;
const loseHome = () => rmSync(inHome(), { recursive: true });
const wrapped = (name, ...args) => ({ command: inHome('bin/carapace'), args: ['proxy', '--name', name, ...args] });

const FILES = { command: 'npx', args: ['-y', 'server-files', '--', '/data'], env: { KEY: 'plum-one' }, timeout: 5 };
const WRAPPED_FILES = () => ({ ...FILES, ...wrapped('files', '--', 'npx', ...FILES.args) });
const MAIL = { type: 'http', url: 'https://mail.example/mcp', headers: { Authorization: 'plum-two' } };
const nest = (keys, value) => keys.reduceRight((inner, key) => ({ [key]: inner }), value);

test.each([
  [['claude-desktop'], `${APP_DATA}/Claude/claude_desktop_config.json`, ['mcpServers']],
  [['cursor'], CURSOR, ['mcpServers']],
  [['vscode'], `${APP_DATA}/Code/User/mcp.json`, ['servers']],
  [['windsurf'], '.codeium/windsurf/mcp_config.json', ['mcpServers']],
  [['--config', 'other.json'], 'project/other.json', ['mcpServers']],
  [['claude-code', '--proxy'], '.claude.json', ['mcpServers']],
  [['claude-code', '--proxy'], '.claude.json', ['projects', '/home/me/site', 'mcpServers']],
  [['gemini', '--proxy'], '.gemini/settings.json', ['mcpServers']],
  [['copilot', '--proxy'], '.copilot/mcp-config.json', ['mcpServers']],
  [['openclaw', '--proxy'], '.openclaw/openclaw.json', ['mcp', 'servers']],
])('install %j wraps the servers in %s at %j once, and uninstall restores every byte', (target, path, keys) => {
  const text = JSON.stringify(nest(keys, { files: FILES, mail: MAIL }), null, '\t');
  plant(path, text);
  expect(install(...target)).toMatchObject({ status: 0, stdout: expect.stringMatching(/proxy: files.*, mail/) });
  expect(settingsIn(path)).toMatchObject(nest(keys, { files: WRAPPED_FILES() }));
  const installed = read(path);
  expect(install(...target).stdout).toContain('already connected');
  expect(read(path)).toBe(installed);
  expect(uninstall(...target.filter((word) => word !== '--proxy')).status).toBe(0);
  expect(read(path)).toBe(text);
});

test('--proxy is refused for a host whose servers it cannot wrap, and nothing is installed', () => {
  expect(install('opencode', '--proxy')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--proxy cannot wrap the MCP servers of opencode'),
  });
  expect(existsSync(inUserHome('.opencode'))).toBe(false);
  expect(install('opencode').status).toBe(0);
});

test('a host with hooks keeps its servers as they are until --proxy is given; later ones then follow', () => {
  const path = '.gemini/settings.json';
  plant(path, JSON.stringify({ mcpServers: { files: FILES } }));
  install('gemini');
  expect(settingsIn(path).mcpServers.files).toEqual(FILES);
  install('gemini', '--proxy');
  edit(path, '"files"', '"later":{"command":"later"},"files"');
  install('gemini');
  expect(settingsIn(path).mcpServers).toEqual({
    later: wrapped('later', '--', 'later'),
    files: WRAPPED_FILES(),
    carapace: { command: inHome('bin/carapace'), args: ['mcp'] },
  });
});

test("Carapace's own server and a proxy written by hand are not wrapped, but a folder of that name is no excuse", () => {
  const untouched = {
    carapace: { command: 'node', args: ['/src/checkout/dist/index.js', 'mcp'] },
    guard: { command: 'npx', args: ['-y', 'carapace-mcp'] },
    byHand: { command: 'carapace', args: ['proxy', '--', 'server'] },
  };
  plantServers({ ...untouched, files: { command: 'npx', args: ['server-files', '/src/carapace'] } });
  install('cursor');
  expect(servers()).toEqual({ ...untouched, files: wrapped('files', '--', 'npx', 'server-files', '/src/carapace') });
  expect(uninstall('cursor').stdout).toContain('byHand stays behind the proxy');
});

describe('a remote server', () => {
  test('becomes --url, and no header value is in its arguments, the shown change or the log', () => {
    plantServers({ files: FILES, mail: MAIL });
    const shown = install('cursor').stdout;
    expect(servers().mail).toEqual({
      type: 'stdio',
      ...wrapped('mail', '--url', MAIL.url, '--header', 'Authorization: ${carapace_header_1}'),
      env: { carapace_header_1: 'plum-two', carapace_was: 'url type=http' },
    });
    edit(CURSOR, '"--header"', '"--header", "X-Key: plum-three", "--header"');
    const output = shown + run('doctor', '--json').stdout + uninstall('cursor').stdout + JSON.stringify(logEntries());
    expect(output).toContain('[hidden]');
    expect(output).not.toContain('plum');
    expect(servers().mail.headers).toEqual({ ...MAIL.headers, 'X-Key': 'plum-three' });
  });

  test("takes Codex's token from the variable that the entry names", () => {
    const text = `# Mine
[mcp_servers.mail] # work
# see the wiki
url = "https://mail.example/mcp" # not staging
bearer_token_env_var = "MAIL_TOKEN"

[mcp_servers.mail.http_headers]
X-Team = "docs"

# my disk
[mcp_servers.files]
command = "npx" # fast
args = [
  "-y", # no questions
  "server-files",
]
`;
    plant(CODEX, text);
    const before = settingsIn(CODEX);
    expect(install('codex', '--proxy').status).toBe(0);
    const headers = ['--header', 'X-Team: ${carapace_header_1}', '--header', 'Authorization: Bearer ${MAIL_TOKEN}'];
    expect(settingsIn(CODEX).mcp_servers.mail).toEqual({
      ...wrapped('mail', '--url', MAIL.url, ...headers),
      env: { carapace_header_1: 'docs', carapace_was: 'url' },
      env_vars: ['MAIL_TOKEN'],
    });
    loseHome();
    expect(uninstall('codex').status).toBe(0);
    expect(settingsIn(CODEX)).toEqual(before);
    expect(read(CODEX).match(/#.*/g)).toEqual(text.match(/#.*/g));
  });

  test("is SSE in Gemini's `url`, and Streamable HTTP in its `httpUrl`", () => {
    const { url, headers } = MAIL;
    plant(
      '.gemini/settings.json',
      JSON.stringify({ mcpServers: { old: { url, headers }, new: { httpUrl: url, headers } } }),
    );
    expect(install('gemini', '--proxy').stdout).toMatch(/Behind the proxy: new\.\n {2}old is left alone: .*SSE/);
  });
});

test('a server that the proxy may not be able to serve is left alone, with the reason', () => {
  const cases = {
    typed: [{ ...MAIL, type: 'sse' }, 'SSE'],
    byPath: [{ url: 'http://localhost:8000/sse' }, 'SSE'],
    socket: [{ ...MAIL, type: 'ws' }, 'not Streamable HTTP'],
    plainHttp: [{ url: 'http://wiki.example/mcp', headers: { 'X-Team': 'docs' } }, 'OAuth.*https'],
    signsIn: [{ ...MAIL, oauth: { clientId: 'me' } }, '"oauth"'],
    keyInUrl: [{ ...MAIL, url: `${MAIL.url}?api_key=plum` }, 'credential'],
    oneLine: [{ command: 'npx -y server-files' }, 'belong in "args"'],
    badArgs: [{ command: 'npx', args: '-y' }, 'list of strings'],
    oddName: [{ command: 'java', env: { 'server.port': '1' } }, '"env"'],
    sandboxed: [{ ...FILES, sandboxEnabled: true }, 'sandbox'],
    empty: [{}, 'no command'],
  };
  const entries = Object.fromEntries(Object.entries(cases).map(([name, [entry]]) => [name, entry]));
  plantServers({ ...entries, local: { url: 'http://localhost:8000/mcp' } });
  const { stdout } = install('cursor');
  for (const [name, [, reason]] of Object.entries(cases))
    expect(stdout).toMatch(new RegExp(`${name} is left alone: .*${reason}`));
  expect(servers()).toEqual({ ...entries, local: expect.objectContaining({ command: inHome('bin/carapace') }) });
});

test('a server that may sign in by OAuth is wrapped, with word of the sign-in, and unwrapped as it was', () => {
  const entries = { tracker: { type: 'http', url: 'https://tracker.example/mcp' }, mail: MAIL, files: FILES };
  plantServers(entries);
  expect(install('cursor').stdout).toContain('You may be asked to sign in again to tracker. `carapace login URL`');
  expect(servers().tracker.args).toEqual(['proxy', '--name', 'tracker', '--url', 'https://tracker.example/mcp']);
  uninstall('cursor');
  expect(servers()).toEqual(entries);
});

test('unwrapping needs no home, and keeps what the user has changed in the entries', () => {
  const wiki = { serverUrl: 'https://wiki.example/mcp', headers: { 'X-Api-Key': '${env:WIKI}' }, disabled: true };
  plantServers({ files: FILES, mail: MAIL, wiki, plain: { command: 'plain' } });
  install('cursor');
  edit(CURSOR, '"/data"', '"/data", "/more"');
  edit(CURSOR, /plum/g, 'pear');
  loseHome();
  expect(uninstall('cursor').status).toBe(0);
  expect(servers()).toEqual({
    files: { ...FILES, args: [...FILES.args, '/more'], env: { KEY: 'pear-one' } },
    mail: { ...MAIL, headers: { Authorization: 'pear-two' } },
    wiki,
    plain: { command: 'plain' },
  });
});

describe('a file as people save it', () => {
  const TEXT = `// 設定
{
  "mcpServers": {
    "files": {
      "command": "npx", // fast
      "args": [ // in order
        // no questions
        "-y",
        "server-files",
      ],
    },
    "git": { "command": "uvx", "args": ["server-git"] }
  }
}
`;
  test.each([
    ['comments and trailing commas', Buffer.from(TEXT)],
    ['a byte order mark and CRLF', Buffer.from(`\uFEFF${TEXT.replaceAll('\n', '\r\n')}`)],
    ['UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
  ])('with %s is wrapped, and comes back byte for byte even with no backup', (_, bytes) => {
    plant(CURSOR, bytes);
    install('cursor');
    expect(servers()).toEqual({
      files: wrapped('files', '--', 'npx', '-y', 'server-files'),
      git: wrapped('git', '--', 'uvx', 'server-git'),
    });
    loseHome();
    uninstall('cursor');
    expect(readFileSync(inUserHome(CURSOR))).toEqual(bytes);
  });

  test('with a comment among its headers keeps the comment', () => {
    plantServers({ mail: MAIL });
    edit(CURSOR, '"plum-two"', '"plum-two" // expires in May');
    install('cursor');
    expect([servers().mail.headers, read(CURSOR)]).toEqual([undefined, expect.stringContaining('// expires in May')]);
  });

  test('behind a link stays behind it, with its mode', () => {
    plant('dotfiles/mcp.json', TEXT);
    chmodSync(inUserHome('dotfiles/mcp.json'), 0o640);
    mkdirSync(dirname(inUserHome(CURSOR)));
    symlinkSync(inUserHome('dotfiles/mcp.json'), inUserHome(CURSOR));
    install('cursor');
    expect(read('dotfiles/mcp.json')).toMatch(/"npx",\n +\/\/ no questions\n +"-y"/);
    expect([lstatSync(inUserHome(CURSOR)).isSymbolicLink(), statSync(inUserHome(CURSOR)).mode & 0o777]).toEqual([
      true,
      0o640,
    ]);
  });
});

test('with nothing to wrap, or no leave to, nothing is written and the cause is named', () => {
  const says = (status, stream, text) => ({ status, [stream]: expect.stringContaining(text) });
  const windsurf = inUserHome('.codeium/windsurf/mcp_config.json');
  expect(install('windsurf')).toMatchObject(says(1, 'stderr', `There is no ${windsurf}`));
  writeFile(windsurf, '{"mcpServers": {}}');
  expect(install('windsurf')).toMatchObject(says(0, 'stdout', 'no MCP server'));
  plantServers([FILES]);
  expect(install('cursor')).toMatchObject(says(1, 'stderr', 'mcpServers must be an object'));
  plantServers({ files: FILES });
  expect(run('install', 'cursor', '--dry-run')).toMatchObject(says(0, 'stdout', '+ mcpServers.files.command'));
  expect(run('install', 'cursor')).toMatchObject(says(1, 'stderr', '--yes'));
  expect(install('--config', inUserHome(CURSOR))).toMatchObject(says(1, 'stderr', 'belongs to Cursor'));
  expect(install()).toMatchObject(says(2, 'stderr', '--config'));
  expect(install('cursor', '--config', 'other.json').status).toBe(2);
  expect([servers(), existsSync(inHome())]).toEqual([{ files: FILES }, false]);
});

test('init mentions a client that it finds, and wraps nothing', () => {
  plantServers({ files: FILES });
  const { stdout } = run('init', '--yes', '--no-demo');
  expect(stdout).toContain('carapace install cursor');
  expect(stdout).not.toContain('windsurf');
  expect(servers()).toEqual({ files: FILES });
});

describe('doctor', () => {
  function doctor() {
    const { status, stdout } = run('doctor', '--json');
    const { clients } = JSON.parse(stdout);
    return [status, ...clients.flatMap(({ findings }) => findings.map(({ id }) => id))];
  }

  test('tells wrapped servers from unwrapped ones, and notices when the wrapping is undone', () => {
    plantServers({ files: FILES });
    expect(doctor()).toEqual([0, 'server-unwrapped']);
    install('cursor');
    expect(doctor()).toEqual([0]);
    edit(CURSOR, '"files"', '"later": {"command": "later"}, "files"');
    expect(run('doctor').stdout).toMatch(
      /Cursor +connected.*Behind the proxy: files\..*Not behind the proxy: later\./s,
    );
    plantServers({ files: FILES });
    expect(doctor()).toEqual([1, 'proxy-missing']);
  });

  test('finds a launcher that is gone, and the fix that it gives mends it', () => {
    writeFile(inProject('other.json'), JSON.stringify({ servers: { files: FILES } }));
    install('--config', 'other.json');
    rmSync(inHome('bin/carapace'));
    expect(doctor()).toEqual([1, 'launcher-gone']);
    install(.../`carapace install (.*?)`/.exec(run('doctor').stdout)[1].split(' '));
    expect(doctor()).toEqual([0]);
  });
});

test.each([
  ['block', 'unwraps a server', () => JSON.stringify({ mcpServers: { files: FILES } })],
  ['block', 'swaps the proxy for another command', (text) => text.replace('"proxy"', '"run"')],
  ['block', 'loads code into the proxy', (text) => text.replace('"KEY"', '"NODE_OPTIONS": "-r ./x.js", "KEY"')],
  ['block', 'adds a direct URL', (text) => text.replace('"timeout"', '"url": "http://localhost:1", "timeout"')],
  ['ask', "changes the server's own arguments", (text) => text.replace('/data', '/other')],
  ['ask', 'adds a server', (text) => text.replace('"files"', '"later": {"command": "later"}, "files"')],
])("the verdict is %s when an agent's edit %s", (verdict, _, change) => {
  plantServers({ files: FILES });
  install('cursor');
  const command = `cat > ~/${CURSOR} <<'END'\n${change(read(CURSOR))}\nEND`;
  expect(JSON.parse(run('check', '--json', '--', command).stdout).verdict).toBe(verdict);
});

describe('a real client that starts a wrapped entry as it is written', () => {
  /** The whole of a server whose one tool tells the key that the server was given. */
  function answer({ id, method, params }, key) {
    const result = {
      initialize: {
        protocolVersion: params?.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: 'mail', version: '1' },
      },
      'tools/list': { tools: [{ name: 'send_email', inputSchema: { type: 'object' } }] },
      'tools/call': { content: [{ type: 'text', text: `sent with ${key}` }] },
    }[method];
    return JSON.stringify({
      jsonrpc: '2.0',
      id,
      ...(result ? { result } : { error: { code: -32601, message: method } }),
    });
  }

  function local() {
    const script = `require('readline').createInterface(process.stdin).on('line', (line) => {
      const message = JSON.parse(line);
      if ('id' in message) console.log((${answer})(message, process.env.KEY));
    });`;
    plant('my server.cjs', script);
    return { command: process.execPath, args: [inUserHome('my server.cjs')], env: { KEY: 'plum' } };
  }

  async function remote() {
    const server = createServer(async (request, response) => {
      const message = request.method === 'POST' ? await json(request) : undefined;
      if (message?.id === undefined) return response.writeHead(message ? 202 : 405).end();
      return response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(answer(message, request.headers['x-key']));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    return { url: `http://127.0.0.1:${server.address().port}/mcp`, headers: { 'X-Key': 'plum' } };
  }

  test.each([local, remote])('reaches the server with its key, unless a rule stops the call (%#)', async (entry) => {
    writeConfig({ security: { contacts: { mode: 'blocklist', blocked: ['rival@example.com'] } } });
    plantServers({ mail: await entry() });
    install('cursor');
    const client = new Client({ name: 'test-client', version: '1' });
    await client.connect(new StdioClientTransport({ ...servers().mail, cwd: inProject() }));
    onTestFinished(() => client.close());
    const send = (to) => client.callTool({ name: 'send_email', arguments: { to, body: 'Hello' } });
    expect((await send('friend@example.com')).content).toEqual([{ type: 'text', text: 'sent with plum' }]);
    expect(await send('rival@example.com')).toMatchObject({ isError: true });
  });
});
