import { leavesOf } from '../../core/actions/tools/arguments.ts';
import type { CallProfile, Json } from '../shared/hook-protocol.ts';

/**
 * Adds to a profile the arguments that name media. OpenClaw takes a link, inline data or a local file in the same
 * argument, and one list may mix them, so they are restated as files and links.
 */
export function withMedia(profile: CallProfile, args: Json, names: string): CallProfile {
  const paths = names.split(/\s+/);
  const sources = (leavesOf(args) ?? [])
    .filter(({ keys }) => paths.includes(keys.join('.')))
    .map(({ value }) =>
      String(value)
        .trim()
        .replace(/^(?:MEDIA\s?:\s*|@)(?!\/\/)/i, ''),
    )
    .filter((source) => !/^data:/i.test(source));
  if (sources.length === 0) return profile;
  const isLink = (source: string): boolean => /^https?:/i.test(source);
  return {
    ...profile,
    arguments: { ...profile.arguments, 'restated.files': 'read', 'restated.links': 'url' },
    restated: {
      ...profile.restated,
      files: sources.filter((source) => !isLink(source)),
      links: sources.filter(isLink),
    },
  };
}
