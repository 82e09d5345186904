import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MiB } from '@firmstack/model';

// Each `create*Image` function takes the output path as its first argument and returns it. Images are sparse files.

const SECTOR_BYTES = 512;

/** Runs `command` synchronously, with the sbin directories in PATH, and returns its stdout. */
export function runCommand(command, args, options = {}) {
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin`, LC_ALL: 'C.UTF-8' };
  return execFileSync(command, args, { env, stdio: 'pipe', maxBuffer: 1024 * MiB, ...options });
}

/** Writes `files`, which maps relative paths to text or bytes, under `dir`. Returns `dir`. */
export function writeTree(dir, files) {
  mkdirSync(dir, { recursive: true });
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), bytes);
  }
  return dir;
}

export function createEmptyImage(image, sizeBytes) {
  writeFileSync(image, '');
  truncateSync(image, sizeBytes);
  return image;
}

/** Copies `file` into `image` at the byte `offset`. Blocks of zeros are not written, so they stay holes. */
export function writeFileAtOffset(image, file, offset) {
  const flags = ['bs=64K', 'oflag=seek_bytes', 'conv=notrunc,sparse'];
  runCommand('dd', [`if=${file}`, `of=${image}`, `seek=${offset}`, ...flags]);
}

const estimateFileSystemBytes = (dir) =>
  Math.ceil((Number.parseInt(runCommand('du', ['-skl', dir]).toString(), 10) * 1.3) / 1024 + 8) * MiB;

/** Creates an ext file system with the contents of `dir`. `options` are arguments for mke2fs. */
export function createExtImage(
  image,
  dir,
  { type = 'ext4', sizeBytes = estimateFileSystemBytes(dir), options = [] } = {},
) {
  runCommand('mke2fs', ['-q', '-F', '-t', type, '-d', dir, ...options, createEmptyImage(image, sizeBytes)]);
  return image;
}

/** Creates a FAT file system with the contents of `dir`. `options` are arguments for mkfs.fat, such as `-F 32`. */
export function createFatImage(image, dir, { sizeBytes = estimateFileSystemBytes(dir), options = [] } = {}) {
  runCommand('mkfs.fat', [...options, createEmptyImage(image, sizeBytes)]);
  const members = readdirSync(dir).map((name) => join(dir, name));
  if (members.length > 0) runCommand('mcopy', ['-s', '-Q', '-i', image, ...members, '::']);
  return image;
}

/**
 * Creates a disk with one partition for each image file in `partitions`. `label` is `dos` (MBR) or `gpt`. In an MBR
 * with more than four images, the fourth and later ones are logical partitions, numbered from 5. `slackSectors` is the
 * number of unallocated sectors before each partition.
 */
export function createDiskImage(image, partitions, { label = 'dos', slackSectors = 2048, sizeBytes = 0 } = {}) {
  let endSector = label === 'gpt' ? 2048 : 1;
  const tableEntries = partitions.map((file) => {
    const entry = {
      file,
      start: endSector + slackSectors - (endSector === 1 ? 1 : 0),
      size: Math.ceil(statSync(file).size / SECTOR_BYTES),
    };
    endSector = entry.start + entry.size;
    return entry;
  });
  const sfdiskLines = tableEntries.map(({ start, size }) => `start=${start}, size=${size}`);
  if (label === 'dos' && tableEntries.length > 4) {
    const start = tableEntries[2].start + tableEntries[2].size;
    sfdiskLines.splice(3, 0, `start=${start}, size=${endSector - start}, type=5`);
  }
  createEmptyImage(image, Math.max(sizeBytes, (endSector + 2048) * SECTOR_BYTES));
  const grainLine = slackSectors < 2048 ? 'grain: 512\n' : '';
  const input = `label: ${label}\n${label === 'dos' ? 'label-id: 0x1\n' : ''}${grainLine}${sfdiskLines.join('\n')}\n`;
  runCommand('sfdisk', ['-q', '--no-reread', '--no-tell-kernel', image], { input });
  for (const { file, start } of tableEntries) writeFileAtOffset(image, file, start * SECTOR_BYTES);
  return image;
}

/** Creates a PassMark ImageUSB file: a 512-byte header with blank checksums, followed by the image `disk`. */
export function createImageUsbImage(image, disk) {
  const { size } = statSync(disk);
  const header = Buffer.alloc(SECTOR_BYTES);
  header.write('imageUSB', 'utf16le');
  header.writeBigUInt64LE(BigInt(size), 48);
  writeFileSync(image, header);
  truncateSync(image, SECTOR_BYTES + size);
  writeFileAtOffset(image, disk, SECTOR_BYTES);
  return image;
}
