import { readFileSync } from 'node:fs';
import { KiB, MiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import { createEmptyImage, createExtImage, createFatImage, runCommand } from '../../../test/support/images.ts';
import { createNtfsImage, createTar } from './fixtures/disks-and-archives.ts';
import { createTree, extractInput } from './support/extraction.ts';
import { buildImage } from './support/root-filesystem.ts';

const TREE = { file: { data: Buffer.from('text') } };
const BOOT_LOADER = Buffer.alloc(512, 'boot loader ');
const createScriptBuilder = (script) => () => buildImage(TREE, script);
const createFatBuilder = (fatBits, sizeBytes) => (tree) =>
  createFatImage(`${tree}.img`, tree, { sizeBytes, options: ['-F', fatBits, '-s', '1', '-R', '32', '-n', 'BOOT'] });

/** Each image has the label `BOOT`. The offsets point into an unused reserved area and into the boot code. */
const VOLUMES = {
  ext: { createImage: (tree) => createExtImage(`${tree}.img`, tree, { options: ['-L', 'BOOT'] }), reservedOffset: 512 },
  'fat, 16 bits': { createImage: createFatBuilder('16', 8 * MiB), reservedOffset: 2 * KiB, bootCodeOffset: 400 },
  'fat, 32 bits': { createImage: createFatBuilder('32', 34 * MiB), reservedOffset: 6 * KiB, bootCodeOffset: 400 },
  exfat: {
    createImage(tree) {
      runCommand('mkfs.exfat', ['-L', 'BOOT', createEmptyImage(`${tree}.img`, 8 * MiB)]);
      return `${tree}.img`;
    },
    reservedOffset: 16 * KiB,
    bootCodeOffset: 600,
  },
  ntfs: { createImage: (tree) => createNtfsImage(`${tree}.img`, {}, '-L', 'BOOT'), bootCodeOffset: 4000 },
  iso: {
    createImage: createScriptBuilder('xorriso -as mkisofs -quiet -no-pad -V BOOT -o image root'),
    reservedOffset: 4 * KiB,
  },
  cramfs: { createImage: createScriptBuilder('mkfs.cramfs -p -n BOOT root image'), reservedOffset: 0 },
  romfs: { createImage: createScriptBuilder('genromfs -V BOOT -d root -f image') },
  erofs: { createImage: async () => (await buildImage(TREE, 'mkfs.erofs image root')).fill('BOOT', 1088, 1092) },
  tar: { createImage: (tree) => createTar(tree, '--format=pax', '-V', 'BOOT') },
};

test.for(Object.keys(VOLUMES))('%s reports its label, boot code and reserved bytes', async (name) => {
  const { createImage, reservedOffset, bootCodeOffset } = VOLUMES[name];
  const [format] = name.split(',');
  const pathOrBytes = await createImage(await createTree({ file: 'text' }));
  const image = typeof pathOrBytes === 'string' ? readFileSync(pathOrBytes) : pathOrBytes;
  const original = await extractInput(image);
  expect(original.getEntry('').header[`${format}.label`]).toBe('BOOT');
  expect(original.paths.filter((path) => path !== 'file' && path !== 'lost+found')).toEqual([]);

  if (reservedOffset !== undefined) BOOT_LOADER.copy(image, reservedOffset);
  if (bootCodeOffset !== undefined) image[bootCodeOffset] ^= 0x55;
  const modified = await extractInput(image);
  expect(modified.warnings).toEqual([]);
  if (reservedOffset !== undefined) expect(modified.readBytes('[reserved]/data1')).toEqual(BOOT_LOADER);
  const [originalBootCode, modifiedBootCode] = [original, modified].map(
    ({ getEntry }) => getEntry('').header[`${format}.boot_code`],
  );
  expect(originalBootCode !== modifiedBootCode).toBe(bootCodeOffset !== undefined);
});
