import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { KiB, MiB } from '@firmstack/model';
import { createDiskImage, createExtImage, runCommand, writeTree } from '../../../../test/support/images.ts';
import { createSquashfsScript, createUImageScript } from '../fixtures/device-images.ts';
import { createLuksImage, createTar } from '../fixtures/disks-and-archives.ts';
import { createTrx } from '../fixtures/synthetic-images.ts';
import { buildFixture, FORMAT_FIXTURES } from './format-fixtures.ts';
import { buildImage } from './root-filesystem.ts';
import { generateCompressibleBytes, generateRandomBytes } from './sample-bytes.ts';

// The tools write random identifiers and timestamps, so tests that need the same bytes in every run use these inputs,
// which are built once and committed.

const BOOT_LOADER = generateRandomBytes(1024, 1);

/** Builds a LUKS volume with the smallest key slot and zeroed padding, because ciphertext does not compress. */
function buildSmallLuks(tree) {
  const payload = createTar(tree);
  writeFileSync(`${tree}.luks`, payload);
  const image = readFileSync(
    createLuksImage(`${tree}.luks`, '--cipher=aes-cbc-essiv:sha256', '--key-size=128', '--sector-size=512'),
  );
  const { keyslots, segments } = JSON.parse(image.toString('utf8', 4 * KiB, image.indexOf(0, 4 * KiB)));
  const [keySlotEnd, payloadOffset] = [
    Number(keyslots[0].area.offset) + Number(keyslots[0].area.size),
    Number(segments[0].offset),
  ];
  return image.fill(0, keySlotEnd, payloadOffset).subarray(0, payloadOffset + payload.length);
}

function buildSdCardImage(tree) {
  const root = writeTree(`${tree}.root`, { 'etc/version': '1.0', 'opt/app.tar.gz': gzipSync(createTar(tree)) });
  const partition = createExtImage(`${tree}.ext4`, root, { sizeBytes: MiB, options: ['-O', '^has_journal'] });
  return readFileSync(createDiskImage(`${tree}.disk`, [partition], { slackSectors: 64 })).fill(
    BOOT_LOADER,
    8 * KiB,
    9 * KiB,
  );
}

async function buildFlashDump() {
  const parts = { kernel: { data: generateCompressibleBytes(3000) } };
  const kernel = await buildImage(parts, `gzip -n < root/kernel > k; ${createUImageScript('-T kernel -d k')}`);
  const root = await buildImage(parts, createSquashfsScript('-comp xz'));
  return Buffer.concat([
    BOOT_LOADER,
    kernel,
    Buffer.alloc(3 * KiB - kernel.length, 0xff),
    root,
    generateRandomBytes(256, 2),
  ]);
}

/** Builds a disk in which no layer has compression or free space. */
async function buildRawDisk(tree) {
  const kernel = await buildImage(
    { kernel: { data: generateRandomBytes(500, 3) } },
    createUImageScript('-T kernel -d root/kernel'),
  );
  writeFileSync(
    `${tree}.partition`,
    Buffer.concat([
      generateRandomBytes(77, 4),
      createTrx(generateRandomBytes(100, 5), kernel),
      generateRandomBytes(256, 6),
    ]),
  );
  const disk = readFileSync(createDiskImage(`${tree}.disk`, [`${tree}.partition`], { slackSectors: 8 }));
  return disk
    .fill(BOOT_LOADER, 0, 440)
    .fill(BOOT_LOADER, KiB, 2 * KiB)
    .subarray(0, 8 * KiB);
}

/** Returns a builder that runs the `buildImage` script `script` on a file with two extended attributes. */
const createBuilderWithXattrs = (script) => () => {
  const setXattrs =
    'os.setxattr("root/config", "user.origin", b"vendor"); os.setxattr("root/config", "trusted.id", bytes([1, 0, 2]))';
  return buildImage(
    { config: { data: Buffer.from('old') } },
    `/usr/bin/python3 -c 'import os; ${setXattrs}'\n${script}`,
  );
};

const EXT_JOURNAL_SCRIPT = `mke2fs -q -t ext4 -b 1024 -L root -d root image 4M; printf new > block; truncate -s 1K block
  printf 'jo\\njw -b %s block\\njc\\n' "$(debugfs -R 'bmap config 0' image)" | debugfs -w -f - image`;

const builders = {
  ...FORMAT_FIXTURES,
  luks: buildSmallLuks,
  'ext-journal': createBuilderWithXattrs(EXT_JOURNAL_SCRIPT),
  'squashfs-xattrs': createBuilderWithXattrs(createSquashfsScript('')),
  'tar-xattrs': createBuilderWithXattrs("tar --xattrs --xattrs-include='*' -cf image -C root ."),
  'nested-card': buildSdCardImage,
  'nested-flash-dump': buildFlashDump,
  'nested-raw-disk': buildRawDisk,
};

export const GOLDEN_INPUT_NAMES = Object.keys(builders).sort();

export const getGoldenInputPath = (name) => join(import.meta.dirname, '../golden', `${name}.xz`);

export const readGoldenInput = (name) => runCommand('xz', ['-dc', getGoldenInputPath(name)]);

export async function writeGoldenInput(name) {
  writeFileSync(getGoldenInputPath(name), runCommand('xz', ['-c'], { input: await buildFixture(builders[name]) }));
}
