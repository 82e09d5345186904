import { existsSync, globSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';

const REPOSITORY_DIR = resolve(import.meta.dirname, '../../../..');

/** The directories that a tool written in Firmstack's own TypeScript imports from. */
export const SOURCE_DIRS = ['packages', 'node_modules'].map((name) => join(REPOSITORY_DIR, name));

/** Programs, libraries, and the configuration that loaders and language runtimes read. None contains a secret. */
const SYSTEM_PATH_GLOBS = [
  '/{usr,bin,sbin,lib,lib32,lib64}',
  '/etc/{alternatives,fonts,hosts,ld.so.cache,localtime,magic,mime.types,nsswitch.conf,os-release}',
  '/etc/{java-*,perl,python3*}',
  '/etc/ssl/{certs,openssl.cnf}',
  // The JVM, Node and ffmpeg size their heaps and thread pools from these.
  '/sys/{devices/system/cpu,fs/cgroup,kernel/mm/transparent_hugepage}',
];

export const listSystemPaths = () => globSync(SYSTEM_PATH_GLOBS);

/** Paths that stay hidden when an allowed directory contains them, as /usr may contain a checkout. */
export function listPrivatePaths(): string[] {
  const repositoryPaths = ['', '.env', 'data'].map((name) => join(REPOSITORY_DIR, name));
  return [homedir(), '/usr/local/etc', ...repositoryPaths];
}

/** The paths that one tool may access. They may contain symbolic links, and need not exist. */
export interface PathRules {
  /** Read-only, with the permissions that they have on the host. */
  system: string[];
  /** Read-only. A file among them is readable whatever its mode. */
  readable: string[];
  writable: string[];
  /** Excluded from an allowed directory that contains them. A rule for the same or a deeper path takes precedence. */
  hidden: string[];
}

/** Returns true if `path` is `directory` or lies below it. Both must be absolute and normalized. */
export function isWithin(directory: string, path: string): boolean {
  return path === directory || path.startsWith(directory === '/' ? '/' : `${directory}/`);
}

/** Returns the real paths of those `paths` that exist. */
export function toRealPaths(paths: string[]): string[] {
  return [...new Set(paths.filter((path) => existsSync(path)).map((path) => realpathSync.native(path)))];
}

/** Maps the location of each symbolic link that resolving `paths` follows to its real target. */
export function findSymlinks(paths: string[]): Map<string, string> {
  const symlinks = new Map<string, string>();
  // Many paths share their ancestors.
  const visitedPaths = new Set(['/']);
  const visitPath = (path: string): void => {
    if (visitedPaths.has(path)) return;
    visitedPaths.add(path);
    visitPath(dirname(path));
    if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return;
    const parentDir = realpathSync.native(dirname(path));
    symlinks.set(join(parentDir, basename(path)), realpathSync.native(path));
    visitPath(resolve(parentDir, readlinkSync(path)));
  };
  for (const path of paths) if (existsSync(path)) visitPath(resolve(path));
  return symlinks;
}
