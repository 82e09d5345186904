import { join } from 'node:path';
import { FirmstackError } from '@firmstack/model';
import { isWithin, type PathRules, toRealPaths } from './paths.ts';

const LAUNCHER_FILE = join(import.meta.dirname, 'landlock.pl');

/** Bubblewrap gives a tool its own instance of each of these. Landlock can only allow the container's. */
const SHARED_READABLE_PATHS = ['/proc', '/etc/passwd', '/etc/group'];
const SHARED_WRITABLE_PATHS = ['null', 'zero', 'full', 'random', 'urandom', 'shm'].map((name) => `/dev/${name}`);

/** Returns the command prefix that restricts a program to `rules`. Unlike bubblewrap, it needs no namespace. */
export function buildLandlockCommand(rules: PathRules): string[] {
  const readablePaths = toRealPaths([...rules.system, ...rules.readable, ...SHARED_READABLE_PATHS]);
  const writablePaths = toRealPaths([...rules.writable, ...SHARED_WRITABLE_PATHS]);
  for (const hiddenPath of toRealPaths(rules.hidden)) {
    const parentDir = readablePaths.find((path) => path !== hiddenPath && isWithin(path, hiddenPath));
    if (parentDir === undefined) continue;
    const message = `Landlock cannot hide ${hiddenPath} from a tool that may read ${parentDir}. Move it out of that directory.`;
    throw new FirmstackError('bad_setting', message);
  }
  return [
    ...['/usr/bin/setpriv', '--no-new-privs', '/usr/bin/perl', LAUNCHER_FILE],
    ...readablePaths.flatMap((path) => ['--read', path]),
    ...writablePaths.flatMap((path) => ['--write', path]),
    '--',
  ];
}
