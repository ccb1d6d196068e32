import * as v from 'valibot';

export const PATH = v.pipe(v.string(), v.description('Relative to the working folder.'));

/** How the file tools find a file. They work on this machine, outside the sandbox. */
export interface Workspace {
  /** A path that the model may have seen inside a container, as this machine has it. */
  onHost(path: string): string;
  /** The very file that the rules judge a path to be. */
  fileAt(path: string): string;
  /** Whether the agent could read this file unasked. */
  mayRead(path: string): boolean;
}
