import type { Effect } from '../action.ts';
import { resolveToolPath } from '../context.ts';
import { findHosts } from '../hosts.ts';
import { destroysData } from '../inline/sql.ts';
import { effectsOfCommand } from '../shell/effects.ts';
import { type CallAnalysis, MAX_FIELD_LENGTH } from './analysis.ts';
import type { Reading } from './readings.ts';

/** If a call has one of these arguments, a relative path refers to a remote service and not to this disk. */
const SERVICE_KEYS = ['owner', 'repo', 'repository', 'bucket', 'project_id', 'drive_id'];

/** Returns what one argument does to a host, a file, a shell or a database. */
export function resourceEffects(
  { key, text, role }: Reading,
  { call: { args }, tool, context, text: change }: CallAnalysis,
): Effect[] {
  const part = { text };
  const hosts = (): ReturnType<typeof findHosts> => findHosts(text.slice(0, MAX_FIELD_LENGTH));
  switch (role) {
    case 'code':
      return hosts()
        .filter(({ explicit }) => explicit)
        .map(({ host, text: url }) => ({ kind: 'contact', host, part: { text: url } }));
    case 'url':
      return hosts()
        .filter(({ explicit }) => explicit || !/\s|\(/.test(text))
        .map(({ host }) => ({ kind: 'contact', host, part }));
    case 'merchant': {
      // A shop that is given only by its name is a site whose host is not known.
      const named = hosts().map(({ host }) => host);
      return (named.length > 0 ? named : [undefined]).map((host) => ({ kind: 'contact', host, part }));
    }
    case 'recipient':
      // A payee may be a shop's domain, or a handle that only looks like one.
      return tool.type === 'make_purchase'
        ? hosts().map(({ host }) => ({ kind: 'contact', host, guessed: true, part }))
        : [];
    case 'command':
      return effectsOfCommand(text, context, {
        folder: typeof args.cwd === 'string' ? args.cwd : undefined,
        isTyped: !/^(?:commands?|cmd|script)$/.test(key),
      });
    case 'sql':
      return destroysData(text) ? [{ kind: 'hazard', rule: 'database.destroy', part }] : [];
    case 'read':
    case 'write':
    case 'delete': {
      if (SERVICE_KEYS.some((name) => name in args) && !/^[~/]/.test(text)) return [];
      // An attachment may be a link, which the service fetches.
      if (/^https?:\/\//i.test(text)) return hosts().map(({ host }) => ({ kind: 'contact', host, part }));
      const kind = role === 'read' && / (?:move|rename) /.test(tool.name) && /source|src/.test(key) ? 'move' : role;
      const content = [args.content, args.file_text].find((value) => typeof value === 'string');
      const path = resolveToolPath(text.slice(0, 8192), context);
      return [{ kind, path, recursive: kind === 'delete' || kind === 'move', content, change, part }];
    }
    default:
      return [];
  }
}
