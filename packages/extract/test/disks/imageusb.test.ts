import { existsSync, readFileSync } from 'node:fs';
import { hashBlake3, MiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import {
  createDiskImage,
  createExtImage,
  createFatImage,
  createImageUsbImage,
} from '../../../../test/support/images.ts';
import { createCpio } from '../fixtures/disks-and-archives.ts';
import { createTree, extractInput } from '../support/extraction.ts';
import { createNumberedDisk } from '../support/numbered-disk.ts';
import { generateRandomBytes } from '../support/sample-bytes.ts';

test('reads nested files without scratch space, and lists the same entries as for the unwrapped disk', async () => {
  const initrd = await createTree({ init: 'deep' });
  const [bootTree, rootTree] = [
    await createTree({ initrd: createCpio(initrd) }),
    await createTree({ 'bin/game': generateRandomBytes(MiB, 1) }),
  ];
  const disk = createDiskImage(`${rootTree}.disk`, [
    createFatImage(`${bootTree}.img`, bootTree),
    createExtImage(`${rootTree}.img`, rootTree),
  ]);
  const result = await extractInput(createImageUsbImage(`${rootTree}.bin`, disk));
  expect(result.readText('partition1/initrd/init')).toBe('deep');
  expect(result.getEntry('partition2/bin/game').blake3).toBe(hashBlake3(generateRandomBytes(MiB, 1)));
  expect(existsSync(result.request.scratchDir)).toBe(false);
  expect(result.entries.slice(1)).toEqual((await extractInput(disk)).entries.slice(1));
});

test('reports and reads a payload whose length differs from the length in the header', async () => {
  const disk = await createNumberedDisk(1);
  const image = readFileSync(createImageUsbImage(`${disk}.bin`, disk));
  for (const [bytes, code] of [
    [image.subarray(0, -512), 'truncated'],
    [Buffer.concat([image, Buffer.alloc(512)]), 'length_mismatch'],
  ]) {
    const result = await extractInput(bytes);
    expect([result.warnings, result.readText('partition1/index')]).toMatchObject([[{ code }], '0']);
  }
});
