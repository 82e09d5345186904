import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MiB } from '@firmstack/model';
import { fetchDebianPackage } from '../../support/debian.ts';
import { createDiskImage, createExtImage, createFatImage, runCommand } from '../../support/images.ts';

/** The packages of a small Debian system, with programs, libraries, scripts, translations and compressed man pages. */
const SYSTEM_PACKAGES =
  `base-files bash coreutils dash diffutils dpkg e2fsprogs findutils grep gzip sed tar util-linux login passwd
  libc6 libc-bin libssl3 openssl libgnutls30 libstdc++6 libsystemd0 systemd udev apt libapt-pkg6.0 perl-base libperl5.36
  perl-modules-5.36 python3.11-minimal libpython3.11-stdlib openssh-client openssh-server curl libcurl4 libxml2
  libexpat1 libsqlite3-0 iproute2 tzdata ncurses-base ncurses-term ca-certificates manpages manpages-dev vim-tiny`.split(
    /\s+/,
  );
const TINY_SYSTEM_PACKAGES = ['base-files', 'libexpat1', 'gzip'];

function copyTreeInto(targetDir, sourceDir) {
  runCommand('cp', ['-a', '--remove-destination', `${sourceDir}/.`, targetDir]);
}

/** Extracts the system's packages into `rootDir`, and returns it. */
export async function createRootTree(rootDir, { tiny }) {
  mkdirSync(rootDir);
  for (const name of tiny ? TINY_SYSTEM_PACKAGES : SYSTEM_PACKAGES)
    copyTreeInto(rootDir, await fetchDebianPackage(name));
  return rootDir;
}

/**
 * Copies `rootDir` to `updatedDir` and applies Debian's security updates. Returns the names of the changed packages.
 */
export async function createUpdatedRootTree(updatedDir, rootDir, { tiny }) {
  mkdirSync(updatedDir);
  copyTreeInto(updatedDir, rootDir);
  const changedPackages = [];
  for (const name of tiny ? TINY_SYSTEM_PACKAGES : SYSTEM_PACKAGES) {
    const dir = await fetchDebianPackage(name, { suite: 'bookworm-security' }).catch((error) => {
      if (!/Unable to locate|no candidate|Can't (find|select)/.test(error.message)) throw error;
    });
    if (!dir || listChecksums(dir) === listChecksums(await fetchDebianPackage(name))) continue;
    copyTreeInto(updatedDir, dir);
    changedPackages.push(name);
  }
  return changedPackages;
}

const listChecksums = (dir) =>
  runCommand('sh', ['-c', 'find . -type f -exec cksum {} + | sort'], { cwd: dir }).toString();

/** Creates an SD card image with a FAT boot partition and an ext4 partition that contains `rootDir`. */
export function createCardImage(image, rootDir, { rootPartitionBytes, cardBytes = 0 }) {
  const bootDir = `${image}.boot`;
  cpSync(join(rootDir, 'usr/share/common-licenses'), bootDir, { recursive: true, dereference: true });
  const partitions = [
    createFatImage(`${image}.fat`, bootDir, { sizeBytes: 16 * MiB }),
    createExtImage(`${image}.ext`, rootDir, { sizeBytes: rootPartitionBytes }),
  ];
  createDiskImage(image, partitions, { sizeBytes: cardBytes });
  runCommand('rm', ['-r', bootDir, ...partitions]);
  return image;
}

/** Creates a tar of one directory with `fileCount` files. Their contents are unique to this `fileCount`. */
export function createFlatTar(tarFile, fileCount) {
  const dir = `${tarFile}.files`;
  mkdirSync(dir);
  for (let index = 0; index < fileCount; index++)
    writeFileSync(join(dir, `file-${index}`), `${index} of ${fileCount}\n`.repeat(40));
  runCommand('tar', ['-cf', tarFile, '--transform=s,^\\.,flat,', '-C', dir, '.']);
  runCommand('rm', ['-r', dir]);
  return tarFile;
}
