import { type Backend, containerOnlySettings } from './backend.ts';
import { startProgram } from './programs.ts';

/**
 * Runs commands with no isolation. They still get a minimal environment and a time limit, and are killed when they are
 * done.
 */
export const HOST: Backend = {
  name: 'host',
  probe: async (confinement) => ['files', 'network', ...containerOnlySettings(confinement)],
  enter: async ({ workspace, userHome }) => ({
    start: (script) => startProgram('/bin/sh', ['-c', script], { PATH: process.env.PATH, HOME: userHome }),
    workspace,
    hasOwnProcesses: false,
    isShared: false,
  }),
};
