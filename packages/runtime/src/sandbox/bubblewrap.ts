import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findSymlinks, isWithin, type PathRules, toRealPaths } from './paths.ts';
import { isReadableByToolUser, TOOL_USER_ID } from './tool-user.ts';

const ISOLATION_ARGS = ['--unshare-pid', '--unshare-net', '--unshare-ipc', '--die-with-parent', '--cap-drop', 'ALL'];

/**
 * Without root, the tool keeps the service's uid on the host, and has `TOOL_USER_ID` only inside its user namespace.
 */
const USER_NAMESPACE_ARGS = ['--unshare-user', '--uid', `${TOOL_USER_ID}`, '--gid', `${TOOL_USER_ID}`];

/** With root, bubblewrap mounts paths that only root can reach, and setpriv then changes the real uid. */
const SETUID_CAPABILITY_ARGS = ['--cap-add', 'CAP_SETUID', '--cap-add', 'CAP_SETGID'];
const SETPRIV_COMMAND = [
  '/usr/bin/setpriv',
  `--reuid=${TOOL_USER_ID}`,
  `--regid=${TOOL_USER_ID}`,
  '--clear-groups',
  '--inh-caps=-setuid,-setgid',
  '--',
];

interface Mount {
  kind: 'readable' | 'writable' | 'hidden' | 'synthetic';
  args: string[];
}

interface BubblewrapOptions {
  cwd: string;
  /** Whether the service is root, so that the tool runs as the tool user. */
  runsAsToolUser: boolean;
  /** Opens a file for the child, and returns the number that the descriptor has there. */
  passFile(path: string): number;
}

/** Returns the command prefix that runs a program in an empty root file system with only `rules` mounted. */
export function buildBubblewrapCommand(rules: PathRules, options: BubblewrapOptions): string[] {
  const mounts = planMounts(rules, options);
  const isInTmpfs = (path: string) => (findEnclosingMountKind(mounts, path) ?? 'hidden') === 'hidden';
  // Create each parent explicitly, because those that bubblewrap creates implicitly have mode 0700.
  const getParentDirArgs = (path: string) => (isInTmpfs(dirname(path)) ? ['--dir', dirname(path)] : []);
  const symlinkArgs = [...findSymlinks([...rules.system, ...rules.readable, ...rules.writable])]
    .filter(([location]) => isInTmpfs(location))
    .flatMap(([location, target]) => [...getParentDirArgs(location), '--symlink', target, location]);
  // Each tmpfs is remounted read-only, because writes to it would use memory that no scratch quota counts.
  const tmpfsPaths = [...mounts].flatMap(([path, { args }]) => (args[0] === '--tmpfs' ? path : []));
  return [
    'bwrap',
    ...ISOLATION_ARGS,
    ...(options.runsAsToolUser ? SETUID_CAPABILITY_ARGS : USER_NAMESPACE_ARGS),
    ...[...mounts].flatMap(([path, { args }]) => [...getParentDirArgs(path), ...args]),
    ...symlinkArgs,
    ...['/', ...tmpfsPaths].flatMap((path) => ['--remount-ro', path]),
    ...['--chdir', options.cwd, '--'],
    ...(options.runsAsToolUser ? SETPRIV_COMMAND : []),
  ];
}

/** Returns the mounts by real path, parents first: bubblewrap cannot mount through a symbolic link. */
function planMounts(rules: PathRules, { runsAsToolUser, passFile }: BubblewrapOptions): Map<string, Mount> {
  // For the same path, a later rule replaces an earlier one.
  const candidateMounts = new Map<string, Mount>();
  for (const path of toRealPaths(rules.hidden)) {
    const args = statSync(path).isDirectory() ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
    candidateMounts.set(path, { kind: 'hidden', args });
  }
  const readablePaths = toRealPaths(rules.readable);
  for (const path of [...toRealPaths(rules.system), ...readablePaths]) {
    candidateMounts.set(path, { kind: 'readable', args: ['--ro-bind', path, path] });
  }
  for (const path of runsAsToolUser ? readablePaths.filter(isRootOnlyFile) : []) {
    // The tool gets a copy in memory, which leaves the mode of the operator's file as it is.
    candidateMounts.set(path, {
      kind: 'synthetic',
      args: ['--perms', '0555', '--ro-bind-data', `${passFile(path)}`, path],
    });
  }
  for (const path of toRealPaths(rules.writable))
    candidateMounts.set(path, { kind: 'writable', args: ['--bind', path, path] });
  candidateMounts.set('/proc', { kind: 'synthetic', args: ['--proc', '/proc'] });
  candidateMounts.set('/dev', { kind: 'synthetic', args: ['--dev', '/dev', '--chmod', '1777', '/dev/shm'] });
  for (const path of ['/etc/passwd', '/etc/group']) {
    candidateMounts.set(path, { kind: 'synthetic', args: ['--ro-bind', join(import.meta.dirname, path), path] });
  }

  const mounts = new Map<string, Mount>();
  for (const [path, mount] of [...candidateMounts].sort(([a], [b]) => a.length - b.length)) {
    const isRedundant = mount.kind !== 'synthetic' && mount.kind === (findEnclosingMountKind(mounts, path) ?? 'hidden');
    if (!isRedundant) mounts.set(path, mount);
  }
  return mounts;
}

function findEnclosingMountKind(mounts: Map<string, Mount>, path: string): Mount['kind'] | undefined {
  return [...mounts].findLast(([directory]) => isWithin(directory, path))?.[1].kind;
}

function isRootOnlyFile(path: string): boolean {
  const stats = statSync(path);
  return stats.isFile() && !isReadableByToolUser(stats);
}
