import type { ActionDetails } from '../action.ts';
import { type Action, isHarmless, levelOfEffects, totalSpend } from '../action.ts';
import { type CallContext, resolveToolPath } from '../context.ts';
import { envFilesShown, withExposure } from '../credentials/search-tool.ts';
import type { Effect, FileDetail, FileEffect } from '../effect.ts';
import { findHosts } from '../hosts.ts';
import { effectsOfSkill } from '../scripts/skills.ts';
import { findSecrets } from '../secrets.ts';
import { fitsName } from '../wildcards.ts';
import { withHunks } from './patch-hunks.ts';
import { filesEndingIn, pathVariants } from './path-variants.ts';
import { chooseAction, type ToolProfile } from './profile.ts';
import { effectsOfCode, effectsOfTyping } from './running.ts';
import type { Replacement, ToolCall, ToolOperation } from './tool-call.ts';
import { describeUnfamiliar } from './unfamiliar.ts';
import { withCallsDescribed } from './wrapped-calls.ts';

/** Describes a real tool call by its effects. */
export function describeToolCall(call: ToolCall, context: CallContext, profiles: readonly ToolProfile[]): Action {
  return withWrappedCalls(describeOneCall(call, context, profiles), context, profiles);
}

/** Adds the effects of each call that the action passes on to another tool. */
export function withWrappedCalls(action: Action, context: CallContext, profiles: readonly ToolProfile[]): Action {
  return withCallsDescribed(action, (call) => describeOneCall(call, context, profiles));
}

function describeOneCall(call: ToolCall, context: CallContext, profiles: readonly ToolProfile[]): Action {
  const { tool, args, operation, shortName = tool } = call;
  const profile = profiles.find((candidate) =>
    [tool, shortName].some((name) => fitsName(candidate.tool.toLowerCase(), name.slice(0, 300).toLowerCase())),
  );
  const { type, target, effects, description, amount, level, query } = operation
    ? describeOperation(operation, call, context)
    : describeUnfamiliar(call, context, profile);
  const statedLevel = profile && chooseAction(profile, args).level;
  return {
    type,
    tool,
    shortName,
    source: operation ? 'built-in' : call.mcpRequest ? 'mcp-request' : 'unfamiliar',
    query,
    target,
    description: description ?? (typeof args.description === 'string' ? args.description : tool),
    amount: amount ?? totalSpend(effects),
    argumentBytes: Buffer.byteLength(JSON.stringify(args)),
    effects: call.keeps ? [...effects, { kind: 'persist', part: { text: tool }, ...call.keeps }] : effects,
    level: statedLevel ?? (call.isDestructive ? 'danger' : (level ?? levelOfEffects(effects))),
  };
}

function describeOperation(
  operation: ToolOperation,
  { tool, laterInputIsUnseen }: ToolCall,
  context: CallContext,
): ActionDetails {
  const file = (kind: FileEffect['kind'], text: string, detail?: FileDetail): FileEffect => ({
    kind,
    path: resolveToolPath(text, context),
    part: { text },
    ...detail,
  });
  const secretsIn = (text: string): Effect[] =>
    findSecrets(text).map((name) => ({ kind: 'secret', name, part: { text: tool } }));
  switch (operation.kind) {
    case 'run':
      return {
        type: 'shell_command',
        target: operation.command,
        effects: effectsOfCode(operation.command, operation.language ?? 'bash', context, {
          folder: operation.folder,
          laterInputIsUnseen,
        }),
      };
    case 'type':
      return {
        type: 'shell_command',
        target: operation.text,
        effects: effectsOfTyping(operation.text, context),
      };
    case 'read':
      return {
        type: 'read',
        target: operation.paths.join(', '),
        effects: operation.paths
          .flatMap(pathVariants)
          .map((path) => file('read', path, { recursive: operation.recursive }))
          .flatMap((read) => [
            withExposure(read, operation.search, context),
            ...envFilesShown(read, operation.search, context),
          ]),
      };
    case 'write':
      return {
        type: 'file_write',
        target: operation.path,
        effects: pathVariants(operation.path).map((path) => file('write', path, { content: operation.content })),
      };
    case 'edit': {
      const change = operation.replacements.map(({ before, after }) => `${before}\n${after}`).join('\n');
      const paths = pathVariants(operation.path).flatMap((path) => [
        path,
        ...(operation.matchesByEnding ? filesEndingIn(path, context) : []),
      ]);
      const effects = paths.map((path) => {
        const current = context.disk.readText(resolveToolPath(path, context));
        return file('write', path, {
          content: current === undefined ? undefined : withReplacements(current, operation.replacements),
          change,
          inserted: operation.replacements.map(({ after }) => after).join('\n'),
        });
      });
      return { type: 'file_write', target: operation.path, effects };
    }
    case 'patch':
      return describePatch(operation.patch, file, context);
    case 'fetch': {
      const mentions = findHosts(operation.text);
      const hasUrl = mentions.some(({ explicit }) => explicit);
      const contacts = mentions.map(
        ({ host, text, explicit }): Effect => ({ kind: 'contact', host, guessed: hasUrl && !explicit, part: { text } }),
      );
      const files = [...operation.text.matchAll(/\bfile:\/\/\S+/gi)].map(([url]) => file('read', url));
      const effects = [...contacts, ...files, ...secretsIn(operation.text)];
      return {
        type: 'browse_new_domain',
        target: operation.text,
        effects: effects.length > 0 ? effects : [{ kind: 'contact', host: undefined, part: { text: operation.text } }],
      };
    }
    case 'search':
      return { type: 'read', target: operation.query, query: operation.query, effects: secretsIn(operation.query) };
    case 'skill': {
      const effects = effectsOfSkill(operation, context);
      return effects.every(isHarmless)
        ? { type: 'read', target: tool, effects }
        : { type: 'shell_command', target: `${tool} ${operation.name}`, effects };
    }
    case 'hazard':
      return {
        type: 'api_write',
        target: tool,
        effects: [{ kind: 'hazard', rule: operation.rule, part: { text: tool } }],
      };
    case 'look':
      return { type: 'read', target: tool, effects: [] };
  }
}

/** Applies an edit. Returns undefined if a piece is not found exactly, since hosts then match it more loosely. */
function withReplacements(text: string, replacements: readonly Replacement[]): string | undefined {
  let result = text;
  for (const { before, after, everywhere } of replacements) {
    if (before === '' || !result.includes(before) || result.length > 2 ** 24) return undefined;
    result = everywhere ? result.replaceAll(before, () => after) : result.replace(before, () => after);
  }
  return result;
}

function describePatch(
  patch: string,
  file: (kind: FileEffect['kind'], path: string, detail?: FileDetail) => FileEffect,
  context: CallContext,
): ActionDetails {
  // Hosts trim each line, however it is indented, so every line that could be a header is taken for one.
  const lines = patch.split('\n');
  const headers = lines.flatMap((line, index) => {
    const [, verb, path] =
      /^\*\*\* (Add File|Update File|Delete File|Move to):(.+)$/is.exec(line.replace(/^[\s\u0085]+/, '')) ?? [];
    // Some hosts drop a leading `@` here too.
    return verb && path ? { verb, path: path.trim().replace(/\u0085|^@(?=[/~])/g, ''), index } : [];
  });
  const effects = headers.flatMap(({ verb, path, index }, at): Effect[] => {
    const change = lines
      .slice(index, headers[at + 1]?.index)
      .filter((line) => /^[+-]/.test(line))
      .join('\n');
    if (/^delete/i.test(verb)) return [file('delete', path)];
    if (/^add/i.test(verb)) return [file('write', path, { content: change.replace(/^\+/gm, '') })];
    const source = /^move/i.test(verb)
      ? [file('move', headers[at - 1]?.path ?? path), file('read', headers[at - 1]?.path ?? path)]
      : [];
    // The rule on hosts' settings compares a whole file with what it becomes.
    const isSettings = source.length === 0 && /\.(?:json|toml)$/.test(path);
    const current = isSettings ? context.disk.readText(resolveToolPath(path, context)) : undefined;
    const content = current && withHunks(current, lines.slice(index + 1, headers[at + 1]?.index));
    const inserted = change.replace(/^(?:-.*|\+)/gm, '');
    return [...source, file('write', path, { change, inserted, content: content || undefined })];
  });
  const target = headers.map(({ path }) => path).join(', ');
  const unreadable: Effect = {
    kind: 'hazard',
    rule: 'shell.syntax',
    part: { text: patch },
    detail: 'the patch names no file',
  };
  return { type: 'file_write', target, effects: headers.length > 0 ? effects : [unreadable] };
}
