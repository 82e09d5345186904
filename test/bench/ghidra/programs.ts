import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fetchDebianPackage } from '../../support/debian.ts';

/**
 * Debian 12 programs, as [package, architecture, program names]. The adapter is tuned on the set `tuned`, and `fresh`
 * is the held-out test set. `changed` is the small program that `--only next` replaces with its Debian 13 version.
 */
export const PROGRAM_SETS = {
  tuned: {
    small: [
      ['coreutils', 'amd64', 'cat cut head uniq tee env fold comm'],
      ['coreutils', 'arm64', 'wc tr seq echo mkdir uname yes basename'],
      ['coreutils', 'armhf', 'ln nice readlink rmdir sum tty sync pwd'],
    ],
    changed: 'amd64-cut',
    large: ['git', 'amd64', 'git'],
  },
  fresh: {
    small: [
      ['util-linux', 'amd64', 'flock getopt ionice mcookie namei whereis fallocate blockdev'],
      ['procps', 'arm64', 'free kill pgrep pmap pwdx slabtop vmstat watch'],
      ['e2fsprogs', 'armhf', 'badblocks chattr lsattr dumpe2fs e2freefrag e2undo filefrag e4crypt'],
    ],
    changed: 'amd64-flock',
    large: ['libssl3', 'amd64', 'libcrypto.so.3'],
  },
};

const SEARCH_DIRS = ['bin', 'sbin', 'usr/bin', 'usr/sbin', 'usr/lib/x86_64-linux-gnu'];

export async function fetchProgram([packageName, architecture, programName], suite = 'bookworm') {
  const packageDir = await fetchDebianPackage(packageName, { architecture, suite });
  const file = SEARCH_DIRS.map((dir) => join(packageDir, dir, programName)).find(existsSync);
  if (!file) throw new Error(`The package ${packageName} (${architecture}, ${suite}) does not contain ${programName}`);
  return { name: `${architecture}-${programName}`, file, source: [packageName, architecture, programName] };
}

/** Returns up to `limit` small programs, interleaved by architecture so that a short prefix covers each one. */
export async function fetchSmallPrograms(programSet, limit) {
  const sources = programSet.small
    .flatMap(([packageName, architecture, programNames]) =>
      programNames
        .split(' ')
        .map((programName, index) => ({ index, source: [packageName, architecture, programName] })),
    )
    .sort((a, b) => a.index - b.index);
  const programs = [];
  for (const { source } of sources.slice(0, limit)) programs.push(await fetchProgram(source));
  return programs;
}
