import type { HarmlessSettings } from '../../core/actions/host-protection.ts';

export const HARMLESS_SETTINGS: HarmlessSettings = {
  files: /\/\.?cursor\/cli(?:-config)?\.json$/,
  free: 'version editor display model hasChangedDefaultModel attribution',
  addable: 'permissions.deny[] sandbox.mode=enabled',
  removable: 'permissions.allow[]',
};
