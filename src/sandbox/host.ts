import { type Backend, containerSettingsIn } from './backend.ts';
import { startProgram } from './programs.ts';

/** No sandbox at all. Commands still get a bare environment, a time limit and an end. */
export const HOST: Backend = {
  name: 'host',
  probe: async (confinement) => ['files', 'network', ...containerSettingsIn(confinement)],
  enter: async ({ workspace, userHome }) => ({
    start: (script) => startProgram('/bin/sh', ['-c', script], { PATH: process.env.PATH, HOME: userHome }),
    workspace,
    hasOwnProcesses: false,
    isShared: false,
  }),
};
