import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, environment, inProject, inUserHome, writeConfig, writeFile } from '../support/carapace.js';
import { need } from '../support/tools.js';
import { IMAGE, IS_PRESENT, startEngine } from './rig/engines.js';

async function engineFor(context, backend, options) {
  need(context, IS_PRESENT[backend], 'root, with docker.io, podman and busybox-static; run: .ci/sandboxes');
  const engine = await startEngine(backend, options);
  onTestFinished(() => engine.stop(), 60_000);
  writeConfig({ sandbox: { backend, image: IMAGE } });
  return engine;
}

function run(command, env, user) {
  const options = { cwd: inProject(), env: environment(env), encoding: 'utf8', ...user };
  return spawnSync(process.execPath, [CLI, 'run', '--', command], options);
}

test('under userns-remap the workspace is writable, and new files belong to the user', async (context) => {
  const engine = await engineFor(context, 'docker', { isRemapped: true });
  expect(engine.ask('info', '--format', '{{.SecurityOptions}}')).toContain('name=userns');
  writeFile(inProject('.env'), 'planted');
  chmodSync(dirname(inUserHome()), 0o755);
  execFileSync('chown', ['-R', '1234:1234', inUserHome()]);
  const user = { uid: 1234, gid: 1234 };
  expect(run('echo hi > new.txt && test ! -r .env', engine.env, user)).toMatchObject({ status: 0, stderr: '' });
  expect(statSync(inProject('new.txt'))).toMatchObject(user);
});

test.for([
  ['docker', 'no such folder'],
  ['docker', 'another folder at that path'],
  ['podman', 'no such folder'],
  ['podman', 'another folder at that path'],
])('%s on a machine with %s is refused with the cause', async ([backend, has], context) => {
  const hostFolders = ['.claude', '.codex', '.cursor', '.gemini', '.github', '.opencode'];
  const nested = ['hooks', 'copilot', 'extensions'].map((name) => `.github/${name}`);
  const twins =
    has === 'no such folder' ? [] : [...hostFolders, ...nested].map((name) => `mkdir -p '${inProject(name)}'`);
  const mounts = [`mount -t tmpfs none '${inUserHome()}'`, ...twins].join('\n');
  const engine = await engineFor(context, backend, { mounts });
  const { status, stderr } = run('touch ran', { ...engine.env, ...(await engine.openToOthers?.()) });
  expect([status, stderr]).toEqual([125, expect.stringMatching(/cannot see .*project.*another machine.*"native"/)]);
  expect([readdirSync(inProject()), engine.ask('ps', '-aq')]).toEqual([hostFolders, '']);
});

// The engine is real, and only its report of SELinux is not: that takes a kernel with a policy loaded.
test.for([
  ['docker', String.raw`s/"SecurityOptions":\[/&"name=selinux",/`],
  ['podman', 's/"selinuxEnabled": *false/"selinuxEnabled":true/'],
])('%s is told not to label the container only if it uses SELinux', async ([backend, edit], context) => {
  const engine = await engineFor(context, backend);
  const options = () => engine.ask('inspect', '--format', '{{.HostConfig.SecurityOpt}}', engine.ask('ps', '-q'));
  expect([run('touch a', engine.env).status, options()]).toEqual([0, expect.not.stringContaining('label=disable')]);
  const wrapper = inUserHome('bin', backend);
  writeFile(
    wrapper,
    `#!/bin/sh\nPATH='${engine.env.PATH}'\n[ "$1" = info ] || exec ${backend} "$@"\n${backend} "$@" | sed '${edit}'`,
  );
  chmodSync(wrapper, 0o755);
  const { status } = run('touch b', { ...engine.env, PATH: `${dirname(wrapper)}:${engine.env.PATH}` });
  expect([status, options()]).toEqual([0, expect.stringContaining('label=disable')]);
});
