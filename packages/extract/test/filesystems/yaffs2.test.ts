import { expect, test } from 'vitest';
import { createYaffs2Chunks } from '../fixtures/synthetic-images.ts';
import { extractInput } from '../support/extraction.ts';
import { getTextsByPath } from '../support/flash-volumes.ts';
import { generateRandomBytes } from '../support/sample-bytes.ts';

test('both byte orders are read, deleted files are omitted, and a file without its last chunk is truncated', async () => {
  for (const byteOrder of ['LE', 'BE']) {
    const data = generateRandomBytes(3000);
    const objects = [
      { id: 257, parent: 1, name: 'etc' },
      { id: 258, parent: 1, name: 'old', data },
      { id: 258, parent: 4, name: 'deleted', data: Buffer.alloc(0) },
      { id: 259, parent: 257, name: 'data', data },
    ];
    const chunks = createYaffs2Chunks(objects, byteOrder);
    const result = await extractInput(Buffer.concat(chunks));
    expect(result.paths).toEqual(['etc', 'etc/data']);
    expect(result.readBytes('etc/data')).toEqual(data);
    expect((await extractInput(Buffer.concat(chunks.slice(0, -1)))).getEntry('etc/data')).toMatchObject({
      status: 'truncated',
      size: 2048,
    });
  }
});

const createChunks = (text) => createYaffs2Chunks([{ id: 257, parent: 1, name: 'config', data: Buffer.from(text) }]);
function createEraseBlock(text, sequence) {
  const chunks = createChunks(text);
  for (const chunk of chunks) chunk.writeUInt32LE(sequence, 2050);
  return Buffer.concat(chunks);
}

test('an adjacent second image is extracted separately', async () => {
  const result = await extractInput(Buffer.concat([...createChunks('one'), ...createChunks('two')]));
  expect([getTextsByPath(result), result.warnings]).toEqual([{ config: 'one', 'trailer/yaffs2-1/config': 'two' }, []]);
});

test('a modified file system is one tree, and two adjacent modified file systems are unsupported', async () => {
  const rewritten = Buffer.concat([
    createEraseBlock('old', 0x1000),
    createEraseBlock('new', 0x1002),
    createEraseBlock('mid', 0x1001),
  ]);
  expect(getTextsByPath(await extractInput(rewritten))).toEqual({ config: 'new' });
  const result = await extractInput(Buffer.concat([rewritten, createEraseBlock('two', 0x1002)]));
  expect([result.paths, result.warnings]).toMatchObject([[], [{ code: 'ambiguous_boundary' }]]);
});
