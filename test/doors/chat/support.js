import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { CLI, environment, inProject, writeConfig } from '../../support/carapace.js';
import { startModel } from './model.js';

export const PROVIDERS = ['openai', 'anthropic'];
export const inFile = (name) => readFileSync(inProject(name), 'utf8');

/** The test fails if the model is ever sent a history that it must refuse. */
export async function modelWith(...script) {
  const model = await startModel(...script);
  onTestFinished(() => {
    model.close();
    expect(model.faults).toEqual([]);
  });
  return model;
}

/** Commands run on the host unless a test says otherwise, so they must be harmless. */
export function configure({ sandbox, ...config } = {}) {
  writeConfig({ sandbox: { backend: 'host', ...sandbox }, approvals: { notify: false }, ...config });
}

export function startChat(args, { env, input = '', cwd = inProject() } = {}) {
  const child = spawn(process.execPath, [CLI, 'chat', ...args], { env: environment(env), cwd });
  child.stdin.end(input);
  const finished = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return Object.assign(
    finished.then(([stdout, stderr, [status]]) => ({ stdout, stderr, status })),
    { child },
  );
}

/** One headless prompt. */
export function ask(model, prompt, { provider, args = [], env } = {}) {
  return startChat([...model.flags(provider), '-p', prompt, ...args], { env: { ...model.env, ...env } });
}
