import { crc32 } from 'node:zlib';
import { KiB } from '@firmstack/model';
import { expect, test } from 'vitest';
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
import { buildImage, createThreeFileTree } from '../support/root-filesystem.ts';
import { generateRandomBytes } from '../support/sample-bytes.ts';

const THREE_FILES = createThreeFileTree(200_000);

const BLOCK_BYTES = 16 * KiB;
const buildVolume = (files, options = '-p') =>
  buildImage(toTree(files), `mkfs.jffs2 -f -e 16KiB ${options} -r root -o image`);
const computeCrc = (bytes) => ~crc32(bytes, 0xffffffff) >>> 0;
const packWords = (...words) => Buffer.from(Uint32Array.from(words).buffer);

function createNode(type, fields, orderCrcs, data) {
  const commonHeader = packWords(0x1985 + type * 0x10000, 20 + fields.length + data.length);
  const header = Buffer.concat([commonHeader, packWords(computeCrc(commonHeader)), fields]);
  const node = Buffer.concat([header, packWords(...orderCrcs(computeCrc(header), computeCrc(data))), data]);
  return Buffer.concat([node, Buffer.alloc(-node.length & 3, 0xff)]);
}
const createDirentNode = (version, inode, name) =>
  createNode(0xe001, packWords(1, version, inode, 0, name.length), (...crcs) => crcs, Buffer.from(name));
function createInodeNode(inode, version, text, { size = text.length, offset = 0, holeBytes = 0, time = 1 } = {}) {
  const extent = [offset, text.length, holeBytes || text.length, holeBytes ? 1 : 0];
  const fields = packWords(inode, version, 0o100644, 0, size, time, time, time, ...extent);
  return createNode(0xe002, fields, (...crcs) => crcs.reverse(), Buffer.from(text));
}
const createEraseBlock = (...nodes) => Buffer.concat([...nodes, Buffer.alloc(BLOCK_BYTES, 0xff)], BLOCK_BYTES);

test.for(Object.keys(SECOND_VOLUME_FILES_BY_RELATION))(
  'an adjacent second file system whose files are %s is extracted separately',
  async (relation) => {
    for (const options of ['-p', '-p -n', '']) {
      const images = [
        await buildVolume(FIRST_VOLUME_FILES, options),
        await buildVolume(SECOND_VOLUME_FILES_BY_RELATION[relation], options),
      ];
      const result = await extractInput(Buffer.concat(images));
      expect(result.warnings, options).toEqual([]);
      expect(getTextsByPath(result), options).toEqual({
        ...FIRST_VOLUME_FILES,
        ...addPathPrefix('trailer/jffs2-1/', SECOND_VOLUME_FILES_BY_RELATION[relation]),
      });
    }
  },
);

test('unrelated data between two file systems is listed without a warning', async () => {
  const image = await buildVolume(FIRST_VOLUME_FILES);
  const result = await extractInput(Buffer.concat([image, generateRandomBytes(BLOCK_BYTES), image]));
  expect(result.warnings).toEqual([]);
  expect(result.readBytes('trailer/data1')).toEqual(generateRandomBytes(BLOCK_BYTES));
});

test('a modified file system is one tree, regardless of the position of blocks copied by garbage collection', async () => {
  const blocks = splitBlocks(await buildVolume({ ...FIRST_VOLUME_FILES, version: '1.0' }), BLOCK_BYTES);
  const updateBlock = createEraseBlock(createDirentNode(100, 50, 'version'), createInodeNode(50, 1, '2.0'));
  for (const blockOrder of [
    [...blocks, blocks[0], updateBlock],
    [updateBlock, blocks[0], ...blocks],
    [...blocks, updateBlock, ...blocks].reverse(),
  ]) {
    const result = await extractInput(Buffer.concat(blockOrder));
    expect([getTextsByPath(result), result.warnings]).toEqual([{ ...FIRST_VOLUME_FILES, version: '2.0' }, []]);
  }
});

test('a hole that garbage collection rewrote with the same version does not end the file system', async () => {
  const createHoleNode = (time) => createInodeNode(3, 1, '', { size: 8, holeBytes: 8, time });
  const result = await extractInput(
    Buffer.concat([
      createEraseBlock(
        createInodeNode(2, 1, 'old'),
        createDirentNode(1, 2, 'config'),
        createDirentNode(2, 3, 'db'),
        createHoleNode(1),
        createInodeNode(3, 2, 'xx', { size: 8, offset: 4 }),
      ),
      createEraseBlock(createHoleNode(2), createInodeNode(2, 2, 'new')),
    ]),
  );
  expect([getTextsByPath(result), result.warnings]).toEqual([{ config: 'new', db: '\0\0\0\0xx\0\0' }, []]);
});

test('two modified file systems are split if only one erase block boundary is consistent', async () => {
  const [first, second] = ['one', 'two'].map((text) =>
    createEraseBlock(createDirentNode(7, 9, 'config'), createInodeNode(9, 4, text)),
  );
  const result = await extractInput(Buffer.concat([first, second]));
  expect([getTextsByPath(result), result.warnings]).toEqual([{ config: 'one', 'trailer/jffs2-1/config': 'two' }, []]);
});

test('a file with a node that could belong to either file system is unsupported in both', async () => {
  const [first, second] = ['one', 'two'].map((text) =>
    createEraseBlock(
      createDirentNode(7, 9, 'config'),
      createInodeNode(9, 4, text),
      createDirentNode(8, 10, 'name'),
      createInodeNode(10, 1, text),
    ),
  );
  const result = await extractInput(Buffer.concat([first, createEraseBlock(createInodeNode(9, 5, 'new')), second]));
  expect(result.entries.map(({ path, status }) => [path, status])).toEqual([
    ['', 'unsupported'],
    ['[volume2]', 'ok'],
    ['[volume2]/config', 'unsupported'],
    ['[volume2]/name', 'ok'],
    ['config', 'unsupported'],
    ['name', 'ok'],
  ]);
  expect(['name', '[volume2]/name'].map(result.readText)).toEqual(['one', 'two']);
});

test('a dump with spare bytes is damaged, and so is a file that spans several pages', async () => {
  const result = await extractInput(addSpareBytes(await buildVolume(FIRST_VOLUME_FILES)));
  expect(['', 'bin/tool'].map((path) => result.getEntry(path).status)).toEqual(['damaged', 'damaged']);
});

test('two adjacent file systems after a vendor header are separate scan matches', async () => {
  const script = 'mkfs.jffs2 -r root -o image -p';
  const images = [await buildImage({ one: THREE_FILES.a }, script), await buildImage({ two: THREE_FILES.b }, script)];
  const result = await extractInput(Buffer.concat([generateRandomBytes(64), ...images]));
  expect(result.readBytes('jffs2-1/one')).toEqual(THREE_FILES.a.data);
  expect(result.readBytes('jffs2-2/two')).toEqual(THREE_FILES.b.data);
});
