import { zstdCompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { runCommand } from '../../../../test/support/images.ts';
import { createCpio } from '../fixtures/disks-and-archives.ts';
import { createTree, extractInput } from '../support/extraction.ts';
import { assertRoundTrips } from '../support/round-trip.ts';

test('round-trips random trees with hard and symbolic links in every cpio format', () =>
  assertRoundTrips({ hasUnixFeatures: true, variants: ['newc', 'crc', 'odc', 'bin'], packTree: createCpio }));

test('merges the trees of an initramfs that concatenates a cpio, padding and a zstd-compressed cpio', async () => {
  const [earlyTree, mainTree] = [
    await createTree({ 'kernel/microcode': 'early' }),
    await createTree({ 'kernel/init': 'main' }),
  ];
  const result = await extractInput(
    Buffer.concat([createCpio(earlyTree), Buffer.alloc(1000), zstdCompressSync(createCpio(mainTree))]),
  );
  expect(result.warnings).toEqual([]);
  expect(result.paths).toEqual(['kernel', 'kernel/init', 'kernel/microcode']);
});

test('lists a device with its numbers and owner', async () => {
  const { getEntry } = await extractInput(
    runCommand('cpio', ['-o', '-H', 'newc', '-R', '12:34'], { input: '/dev/null\n' }),
  );
  expect(getEntry('dev/null')).toMatchObject({ type: 'device', device: 'c 1:3', uid: 12, gid: 34 });
});
