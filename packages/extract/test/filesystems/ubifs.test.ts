import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { createUbifsScript } from '../fixtures/device-images.ts';
import { extractInput } from '../support/extraction.ts';
import { buildImage } from '../support/root-filesystem.ts';

const LEB_BYTES = 15360;

/** Returns an image whose log references a journal block after its end, and functions that create nodes for that block. */
async function createJournaledImage() {
  const tree = { kept: { data: Buffer.from('old text') }, deleted: { data: Buffer.from('x') } };
  const image = await buildImage(tree, createUbifsScript('-x none'));
  const copyNodeContaining = (text) => {
    const offset = image.lastIndexOf(Buffer.from('31181006', 'hex'), image.indexOf(text, 3 * LEB_BYTES));
    return Buffer.from(image.subarray(offset, offset + image.readUInt32LE(offset + 16)));
  };
  let sequence = 1000;
  const finalizeNode = (node, groupType = 0) => {
    node.writeUInt32LE(sequence++, 8);
    node.writeUInt32LE(node.length, 16);
    node[21] = groupType;
    node.writeUInt32LE(~crc32(node.subarray(8)) >>> 0, 4);
    return Buffer.concat([node], Math.ceil(node.length / 8) * 8);
  };
  image.writeUInt32LE(image.length / LEB_BYTES + 1, 40);
  finalizeNode(image.subarray(0, 4096));
  const dataHeader = copyNodeContaining('old text').subarray(0, 48);
  const referenceNode = Buffer.concat([dataHeader.subarray(0, 24)], 64).fill(8, 20, 21);
  referenceNode.writeUInt32LE(image.length / LEB_BYTES, 24);
  finalizeNode(referenceNode).copy(image, 3 * LEB_BYTES + 512);
  return {
    image,
    createDataNode: (text) => finalizeNode(Buffer.concat([dataHeader, Buffer.from(text)]).fill(text.length, 40, 41)),
    createXattrNodes(name, value) {
      const inode = Buffer.concat([dataHeader.subarray(0, 24), Buffer.alloc(136), Buffer.from(value)]).fill(0, 20, 21);
      inode.writeUInt32LE(999, 24);
      const entry = Buffer.concat([dataHeader.subarray(0, 28), Buffer.alloc(28), Buffer.from(`${name}\0`)]).fill(
        3,
        20,
        21,
      );
      entry.writeUInt32LE(value ? 999 : 0, 40);
      entry.writeUInt16LE(name.length, 50);
      return Buffer.concat([finalizeNode(entry), ...(value ? [finalizeNode(inode)] : [])]);
    },
    createUnlinkNode: (groupType) => finalizeNode(copyNodeContaining('deleted').fill(0, 40, 48), groupType),
  };
}

test('journal nodes override the index', async () => {
  const { image, createDataNode, createUnlinkNode } = await createJournaledImage();
  const result = await extractInput(Buffer.concat([image, createDataNode('newer text'), createUnlinkNode()]));
  expect([result.paths, result.readText('kept'), result.warnings]).toEqual([['kept'], 'newer text', []]);
});

// Debian's mkfs.ubifs is built without support for extended attributes.
test('journal nodes set and remove an extended attribute', async () => {
  const { image, createXattrNodes } = await createJournaledImage();
  const withXattr = Buffer.concat([image, createXattrNodes('user.note', 'text')]);
  expect((await extractInput(withXattr)).getEntry('kept').xattrs).toEqual({ 'user.note': 'text' });
  expect(
    (await extractInput(Buffer.concat([withXattr, createXattrNodes('user.note', '')]))).getEntry('kept').xattrs,
  ).toBeUndefined();
});

test('a shorter data node in the journal replaces the entire block', async () => {
  const { image, createDataNode } = await createJournaledImage();
  expect((await extractInput(Buffer.concat([image, createDataNode('new')]))).readText('kept')).toBe('new\0\0\0\0\0');
});

test('a journal node group without its last node is discarded', async () => {
  const { image, createUnlinkNode } = await createJournaledImage();
  expect((await extractInput(Buffer.concat([image, createUnlinkNode(1)]))).paths).toEqual(['deleted', 'kept']);
});

test('a damaged or truncated journal node marks the volume as damaged or truncated', async () => {
  const { image, createDataNode, createUnlinkNode } = await createJournaledImage();
  const damaged = await extractInput(
    Buffer.concat([image, createDataNode('newer text').fill(0, 50, 51), createUnlinkNode()]),
  );
  const truncated = await extractInput(Buffer.concat([image, createDataNode('newer text').subarray(0, 50)]));
  expect([damaged.getEntry('').status, truncated.getEntry('').status]).toEqual(['damaged', 'truncated']);
});
