import { crc32 } from 'node:zlib';
import { KiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import { createUbifsScript, createUbinizeScript, formatUbiVolumeSection } from '../fixtures/device-images.ts';
import { extractInput } from '../support/extraction.ts';
import {
  addPathPrefix,
  addSpareBytes,
  FIRST_VOLUME_FILES,
  getTextsByPath,
  SECOND_VOLUME_FILES_BY_RELATION,
  splitBlocks,
  toTree,
} from '../support/flash-volumes.ts';
import { buildImage, createThreeFileTree, getThreeFileStatuses } from '../support/root-filesystem.ts';
import { generateRandomBytes } from '../support/sample-bytes.ts';

const THREE_FILES = createThreeFileTree(200_000);
const BLOCK_BYTES = 16 * KiB;
const [VOLUME_HEADER_OFFSET, DATA_OFFSET] = [512, 1024];
const buildVolume = (files, name = 'rootfs') =>
  buildImage(
    toTree(files),
    `${createUbifsScript('-x none', name)}; ${createUbinizeScript(formatUbiVolumeSection(0, name, 'dynamic'))}`,
  );
const buildRawVolumeImage = (data, options = '') =>
  buildImage(
    toTree({ data }),
    `cp root/data raw; ${createUbinizeScript(formatUbiVolumeSection(0, 'raw', 'dynamic') + options)}`,
  );

/** Returns a copy of `block` with the sequence number `sequence`, as a device writes it when it moves the block. */
function copyWithSequence(block, sequence) {
  const copy = Buffer.from(block);
  const header = copy.subarray(VOLUME_HEADER_OFFSET, VOLUME_HEADER_OFFSET + 64);
  header.writeUInt32BE(sequence, 44);
  header.writeUInt32BE(~crc32(header.subarray(0, 60)) >>> 0, 60);
  return copy;
}

test.for(Object.keys(SECOND_VOLUME_FILES_BY_RELATION))(
  'an adjacent second image whose files are %s is extracted separately',
  async (relation) => {
    const result = await extractInput(
      Buffer.concat([
        await buildVolume(FIRST_VOLUME_FILES),
        await buildVolume(SECOND_VOLUME_FILES_BY_RELATION[relation]),
      ]),
    );
    expect(result.warnings).toEqual([]);
    expect(getTextsByPath(result)).toEqual({
      ...addPathPrefix('rootfs/', FIRST_VOLUME_FILES),
      ...addPathPrefix('trailer/ubi1/rootfs/', SECOND_VOLUME_FILES_BY_RELATION[relation]),
    });
  },
);

test.for([0, BLOCK_BYTES / 2])(
  'an image that starts %i bytes after a fully rewritten image is extracted separately',
  async (paddingBytes) => {
    const rewrittenBlocks = splitBlocks(await buildVolume(FIRST_VOLUME_FILES), BLOCK_BYTES).map((block, index) =>
      copyWithSequence(block, index + 1),
    );
    const result = await extractInput(
      Buffer.concat([...rewrittenBlocks, Buffer.alloc(paddingBytes, 0xff), await buildVolume({ app: 'app' }, 'app')]),
    );
    expect([getTextsByPath(result), result.warnings]).toEqual([
      { ...addPathPrefix('rootfs/', FIRST_VOLUME_FILES), 'trailer/ubi1/app/app': 'app' },
      [],
    ]);
  },
);

test('a modified image is one tree, regardless of the order of its stale and current blocks', async () => {
  const staleBlocks = splitBlocks(await buildVolume(FIRST_VOLUME_FILES), BLOCK_BYTES);
  const currentBlocks = staleBlocks.map((block, index) => copyWithSequence(block, index + 1));
  const dataBlock = currentBlocks.find((block) => block.includes('1.0'));
  const updatedBlocks = splitBlocks(
    await buildVolume({ ...FIRST_VOLUME_FILES, 'etc/version': '2.0' }),
    BLOCK_BYTES,
  ).map((block, index) => copyWithSequence(block, index + 100));
  for (const blockOrder of [
    [...staleBlocks, dataBlock, ...updatedBlocks],
    [...updatedBlocks.toReversed(), ...currentBlocks],
  ]) {
    const result = await extractInput(Buffer.concat(blockOrder));
    expect([getTextsByPath(result), result.warnings]).toEqual([
      addPathPrefix('rootfs/', { ...FIRST_VOLUME_FILES, 'etc/version': '2.0' }),
      [],
    ]);
  }
});

test('two modified images are split if their sequence numbers determine the boundary, and are unsupported otherwise', async () => {
  const createRewrittenBlocks = async (text) =>
    splitBlocks(await buildVolume({ text }), BLOCK_BYTES).map((block, index) => copyWithSequence(block, index + 1));
  const [firstBlocks, secondBlocks] = [await createRewrittenBlocks('one'), await createRewrittenBlocks('two')];
  expect(getTextsByPath(await extractInput(Buffer.concat([...firstBlocks, ...secondBlocks])))).toEqual({
    'rootfs/text': 'one',
    'trailer/ubi1/rootfs/text': 'two',
  });
  const ambiguous = await extractInput(
    Buffer.concat([...firstBlocks, copyWithSequence(secondBlocks[5], 100), ...secondBlocks]),
  );
  expect([ambiguous.paths, ambiguous.getEntry('').status]).toEqual([[], 'unsupported']);
});

test('a dump with spare bytes is unsupported and lists no files', async () => {
  const result = await extractInput(addSpareBytes(await buildVolume(FIRST_VOLUME_FILES)));
  expect(result.paths).toEqual([]);
  expect(result.warnings).toMatchObject([{ code: 'unsupported', message: expect.stringMatching(/spare/) }]);
});

test('a volume with a corrupt volume header in one erase block is damaged', async () => {
  const image = await buildRawVolumeImage(generateRandomBytes(9 * (BLOCK_BYTES - DATA_OFFSET)));
  image[8 * BLOCK_BYTES + VOLUME_HEADER_OFFSET + 8] ^= 1;
  const { getEntry } = await extractInput(image);
  expect(getEntry('raw').status).toBe('damaged');
  expect(getEntry('raw/content')).toBeUndefined();
});

test("a volume's id, type and flags are header fields", async () => {
  const { getEntry } = await extractInput(await buildRawVolumeImage('text', 'vol_flags=autoresize\\n'));
  expect(getEntry('raw').header).toEqual({
    'ubi.volume_id': '0',
    'ubi.volume_type': 'dynamic',
    'ubi.volume_flags': '0x1',
  });
});

test('volumes are listed by name, and a static volume has its exact size, regardless of the order of erase blocks', async () => {
  const volumeSections = formatUbiVolumeSection(0, 'kernel', 'static') + formatUbiVolumeSection(3, 'system', 'dynamic');
  const image = await buildImage(
    THREE_FILES,
    `cp root/a kernel; mksquashfs root system -quiet; ${createUbinizeScript(volumeSections)}`,
  );
  const blocks = splitBlocks(image, BLOCK_BYTES);
  const result = await extractInput(
    Buffer.concat(blocks.toReversed().toSpliced(5, 0, Buffer.alloc(BLOCK_BYTES, 0xff))),
  );
  expect(result.readBytes('kernel/content').equals(THREE_FILES.a.data)).toBe(true);
  expect(getThreeFileStatuses(result, 'system/')).toEqual(['ok', 'ok', 'ok']);
});
