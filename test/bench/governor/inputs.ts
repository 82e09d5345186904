import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MiB } from '@firmstack/model';
import { fetchDebianPackage } from '../../support/debian.ts';
import { createExtImage, runCommand } from '../../support/images.ts';
import { fetchSmallPrograms, PROGRAM_SETS } from '../ghidra/programs.ts';

const PACKAGES = ['git', 'libicu72', 'libperl5.36', 'libc6', 'systemd', 'coreutils'];
const COMPRESSOR_COMMANDS = { xz: 'xz -1 -T1', bz2: 'bzip2' };
const ARCHITECTURES = ['amd64', 'arm64', 'armhf', 'i386'];

/** Creates `fileCount` compressed tars, one for each package and architecture, so that they share only text files. */
export async function createCompressedTars(dir, fileCount, compressor = 'xz') {
  const files = [];
  for (let index = 0; index < fileCount; index++) {
    const [name, architecture] = [
      PACKAGES[index % PACKAGES.length],
      ARCHITECTURES[Math.floor(index / PACKAGES.length)],
    ];
    files.push(join(dir, `${name}-${architecture}.tar.${compressor}`));
    const rootDir = await fetchDebianPackage(name, { architecture });
    runCommand('tar', [
      '-cf',
      files.at(-1),
      '-I',
      COMPRESSOR_COMMANDS[compressor],
      '--exclude=*.gz',
      '-C',
      rootDir,
      '.',
    ]);
  }
  return files;
}

/** Creates `fileCount` ext4 images with three small Debian programs each. */
export async function createProgramImages(dir, fileCount) {
  const programs = await fetchSmallPrograms(PROGRAM_SETS.fresh, 3 * fileCount);
  return Array.from({ length: fileCount }, (_, index) => {
    const rootDir = join(dir, `programs-${index}`);
    mkdirSync(rootDir, { recursive: true });
    for (const { name, file } of programs.splice(0, 3)) copyFileSync(file, join(rootDir, name));
    return createExtImage(`${rootDir}.img`, rootDir);
  });
}

/** Creates a small tar.gz that decompresses to `sizeBytes` of log files. */
export function createLogTar(file, sizeBytes) {
  const rootDir = `${file}.files`;
  mkdirSync(rootDir);
  for (let index = 0; index < sizeBytes / (16 * MiB); index++) {
    writeFileSync(join(rootDir, `${index}.log`), Buffer.alloc(16 * MiB, `${file} line of log ${index}\n`));
  }
  runCommand('tar', ['-cf', file, '-I', 'gzip -1', '-C', rootDir, '.']);
  rmSync(rootDir, { recursive: true });
  return file;
}
