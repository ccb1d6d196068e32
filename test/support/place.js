/** A machine with nothing on its disk, for tests of the pure core. */
export const EMPTY_PLACE = {
  cwd: '/home/user/project',
  userHome: '/home/user',
  guardHomes: ['/home/user/.carapace'],
  guardCode: ['/opt/carapace'],
  disk: { realPath: (path) => path },
};
