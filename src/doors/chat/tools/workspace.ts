import * as v from 'valibot';

export const PATH = v.pipe(v.string(), v.description('Relative to the working folder.'));

/** Resolves paths for the file tools, which run on the host and not in the sandbox. */
export interface Workspace {
  /** Translates a path that the model may have seen inside a container to the host's path. */
  onHost(path: string): string;
  /** Resolves a path in the same way as the rules do, so that the tool opens the file that was judged. */
  fileAt(path: string): string;
  /** Whether the agent could read this file without approval. */
  mayRead(path: string): boolean;
}
