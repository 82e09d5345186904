import {
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fstatSync,
  openSync,
  readdirSync,
  type Stats,
  statSync,
} from 'node:fs';
import { relative } from 'node:path';
import { FirmstackError, getErrorCode } from '@firmstack/model';
import { toRealPaths } from './paths.ts';

// When the service is root, tools run as another user, so the service has to grant them access to their files.
// A tool can replace the entries of its scratch directory with symbolic links. Each path component is therefore opened
// relative to its parent's descriptor without following links, and is changed through its own descriptor.

/** The uid and gid of tools, as in etc/passwd. Debian and systemd allocate it to no account, unlike `nobody`. */
export const TOOL_USER_ID = 65520;

const STICKY_BIT = 0o1000;
const OPEN_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** Returns true if the tool user may read the file or list the directory, and may execute it if its owner may. */
export function isReadableByToolUser({ mode, gid }: Stats): boolean {
  const requiredBits = (mode >> 6) & 0o5;
  return ((gid === TOOL_USER_ID ? mode >> 3 : mode) & requiredBits) === requiredBits;
}

export function assertDirectoriesReadable(paths: string[]): void {
  for (const path of paths) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isDirectory() || isReadableByToolUser(stats)) continue;
    const message = `Tools run as uid ${TOOL_USER_ID}, which cannot read ${path}. Run "chmod -R o+rX" on that directory, or start Firmstack as a user other than root.`;
    throw new FirmstackError('bad_setting', message);
  }
}

/** Lets the tool user read `path`, and each directory from `baseDir` down to it. */
export function grantRead(baseDir: string, path: string): void {
  visitPath(baseDir, path, addGroupRead);
}

/** Lets the tool user create entries in `directory`. The sticky bit keeps it from replacing those of the service. */
export function grantCreate(directory: string): void {
  visitPath(directory, directory, (fd) => addGroupMode(fd, STICKY_BIT | 0o070));
}

/** Makes the tool user the owner of `directory`, which lies below `baseDir`, and of its direct entries. */
export function grantOwnership(baseDir: string, directory: string): void {
  visitPath(baseDir, directory, (fd) => {
    changeOwner(fd);
    for (const name of readdirSync(toDescriptorPath(fd))) visitEntry(`${toDescriptorPath(fd)}/${name}`, changeOwner);
  });
}

function changeOwner(fd: number): void {
  const stats = fstatSync(fd);
  fchownSync(fd, TOOL_USER_ID, TOOL_USER_ID);
  // Bubblewrap enters the working directory as root, after it has dropped CAP_DAC_OVERRIDE.
  if (stats.isDirectory()) fchmodSync(fd, stats.mode | constants.S_IXOTH);
}

function addGroupRead(fd: number): void {
  const stats = fstatSync(fd);
  if (!isReadableByToolUser(stats)) addGroupMode(fd, (stats.mode >> 3) & 0o050);
}

function addGroupMode(fd: number, modeBits: number): void {
  fchownSync(fd, -1, TOOL_USER_ID);
  fchmodSync(fd, fstatSync(fd).mode | modeBits);
}

const toDescriptorPath = (fd: number) => `/proc/self/fd/${fd}`;

/** Makes the directories from `baseDir` to the parent of `path` readable, and calls `visit` with `path` open. */
function visitPath(baseDir: string, path: string, visit: (fd: number) => void): void {
  const descend = (fd: number, [name, ...remainingNames]: string[]): void => {
    if (name === '..') throw new FirmstackError('internal', `${path} is not inside ${baseDir}.`);
    if (name) {
      addGroupRead(fd);
      visitEntry(`${toDescriptorPath(fd)}/${name}`, (childFd) => descend(childFd, remainingNames));
    } else visit(fd);
  };
  // `baseDir` itself may be a link that the operator made.
  for (const realDir of toRealPaths([baseDir])) {
    visitEntry(realDir, (fd) => descend(fd, relative(baseDir, path).split('/')));
  }
}

/** Skips a symbolic link, a socket and a missing entry. The tool reports the error if it needs that path. */
function visitEntry(path: string, visit: (fd: number) => void): void {
  let fd: number;
  try {
    fd = openSync(path, OPEN_FLAGS);
  } catch (error) {
    if (['ELOOP', 'ENXIO', 'ENOENT'].includes(getErrorCode(error) ?? '')) return;
    throw error;
  }
  try {
    visit(fd);
  } finally {
    closeSync(fd);
  }
}
