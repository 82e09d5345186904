import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { KiB, MiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import { createExtImage, runCommand } from '../../../../test/support/images.ts';
import { runDebugfs } from '../fixtures/disks-and-archives.ts';
import { createTree, extractInput } from '../support/extraction.ts';

const BLOCK_BYTES = KiB;
const JOURNAL_MAGIC = Buffer.from('c03b3998', 'hex');
const FILE_NAMES = ['a', 'b', 'c', 'd'];

const createBlock = (text) => Buffer.alloc(BLOCK_BYTES, text);
const getPhysicalBlock = (image, path, index = 0) =>
  Number(runCommand('debugfs', ['-R', `bmap ${path} ${index}`, image]));
const getJournalOffset = (image, index) => getPhysicalBlock(image, '<8>', index) * BLOCK_BYTES;
const readFilePrefixes = (result) => FILE_NAMES.map((name) => result.readText(name).slice(0, 3));

/** Creates an ext4 image in which each of `FILE_NAMES` is one block filled with the text `old`. */
async function createImage(features = '^metadata_csum,^64bit') {
  const tree = await createTree(Object.fromEntries(FILE_NAMES.map((name) => [name, createBlock('old')])));
  return createExtImage(`${tree}.img`, tree, { sizeBytes: 4 * MiB, options: ['-b', `${BLOCK_BYTES}`, '-O', features] });
}

/**
 * Appends a transaction to the journal. `writes` maps file names or block numbers to their new content. `revokedFile`
 * names a file whose block gets a revoke record. `openOptions` are passed to the `journal_open` command of debugfs.
 */
function appendTransaction(image, { writes = {}, revokedFile, isCommitted = true, openOptions = '' }) {
  const blockNumbers = Object.keys(writes).map((key) =>
    FILE_NAMES.includes(key) ? getPhysicalBlock(image, key) : key,
  );
  writeFileSync(`${image}.blocks`, Buffer.concat(Object.values(writes)));
  const options = [
    blockNumbers.length > 0 ? `-b ${blockNumbers}` : '',
    revokedFile ? `-r ${getPhysicalBlock(image, revokedFile)}` : '',
    isCommitted ? '' : '-c',
  ];
  runDebugfs(image, `jo ${openOptions}`, `jw ${options.join(' ')} ${image}.blocks`, 'jc');
}

function patchImage(image, patch) {
  const bytes = readFileSync(image);
  patch(bytes);
  writeFileSync(image, bytes);
}

async function expectSameAsE2fsck(image) {
  copyFileSync(image, `${image}.recovered`);
  runCommand('e2fsck', ['-y', '-E', 'journal_only', `${image}.recovered`]);
  const [result, expected] = [await extractInput(image), await extractInput(`${image}.recovered`)];
  expect([result.warnings, expected.warnings]).toEqual([[], []]);
  expect(result.entries.slice(1)).toEqual(expected.entries.slice(1));
  return result;
}

const VARIANTS = [
  { features: '^metadata_csum,^64bit', openOptions: '' },
  { features: '^metadata_csum,64bit', openOptions: '' },
  { features: '^metadata_csum,^64bit', openOptions: '-c' },
  { features: 'metadata_csum,^64bit', openOptions: '-c -v 2' },
  { features: 'metadata_csum,64bit', openOptions: '-c -v 2' },
  { features: 'metadata_csum,64bit', openOptions: '-c -v 3' },
];

test.for(VARIANTS)('committed transactions are replayed in order, with $features $openOptions', async (variant) => {
  const image = await createImage(variant.features);
  const escapedBlock = Buffer.concat([JOURNAL_MAGIC, createBlock('escaped')], BLOCK_BYTES);
  appendTransaction(image, { ...variant, writes: { a: createBlock('1st'), b: createBlock('1st'), c: escapedBlock } });
  appendTransaction(image, { ...variant, writes: { a: createBlock('2nd') } });
  appendTransaction(image, { ...variant, writes: { d: createBlock('3rd') }, isCommitted: false });
  const result = await expectSameAsE2fsck(image);
  expect(['a', 'b', 'c', 'd'].map(result.readBytes)).toEqual([
    createBlock('2nd'),
    createBlock('1st'),
    escapedBlock,
    createBlock('old'),
  ]);
  expect(result.getContent('a').extents).toMatchObject([{ file: image }]);
});

test.for([VARIANTS[0], VARIANTS[5]])('a revoke record cancels only earlier writes, with $features', async (variant) => {
  const image = await createImage(variant.features);
  appendTransaction(image, {
    ...variant,
    writes: { a: createBlock('1st'), b: createBlock('1st'), c: createBlock('1st') },
  });
  appendTransaction(image, { ...variant, revokedFile: 'a' });
  appendTransaction(image, { ...variant, revokedFile: 'b' });
  appendTransaction(image, { ...variant, writes: { b: createBlock('4th') } });
  appendTransaction(image, { ...variant, revokedFile: 'c', isCommitted: false });
  expect(readFilePrefixes(await expectSameAsE2fsck(image))).toEqual(['old', '4th', '1st', 'old']);
});

test('a transaction that wraps around the end of the journal is replayed', async () => {
  const image = await createImage();
  appendTransaction(image, { writes: { a: createBlock('new'), b: createBlock('NEW') } });
  patchImage(image, (bytes) => {
    const superblockOffset = getJournalOffset(image, 0);
    const blockCount = bytes.readUInt32BE(superblockOffset + 16);
    const original = Buffer.from(bytes);
    for (const [index, targetIndex] of [blockCount - 2, blockCount - 1, 1, 2].entries()) {
      const offset = getJournalOffset(image, index + 1);
      original.copy(bytes, getJournalOffset(image, targetIndex), offset, offset + BLOCK_BYTES);
    }
    bytes.writeUInt32BE(blockCount - 2, superblockOffset + 28);
  });
  expect(readFilePrefixes(await expectSameAsE2fsck(image))).toEqual(['new', 'NEW', 'old', 'old']);
});

test('a journaled superblock, group descriptor, inode and directory take effect', async () => {
  const image = await createImage();
  const updatedImage = `${image}.updated`;
  copyFileSync(image, updatedImage);
  runDebugfs(updatedImage, 'rm a', 'symlink link b', 'ssv volume_name journaled');
  const [original, updated] = [readFileSync(image), readFileSync(updatedImage)];
  // Moves the inode table to free blocks, so that only the journaled descriptor leads to the updated inodes.
  const [inodeTableFieldOffset, newTableBlock] = [2 * BLOCK_BYTES + 8, 3000];
  const tableOffset = updated.readUInt32LE(inodeTableFieldOffset) * BLOCK_BYTES;
  updated.copy(updated, newTableBlock * BLOCK_BYTES, tableOffset, tableOffset + 8 * BLOCK_BYTES);
  original.copy(updated, tableOffset, tableOffset, tableOffset + 8 * BLOCK_BYTES);
  updated.writeUInt32LE(newTableBlock, inodeTableFieldOffset);
  const getBlock = (bytes, index) => bytes.subarray(index * BLOCK_BYTES, (index + 1) * BLOCK_BYTES);
  const changedBlocks = [...Array(4096).keys()].filter(
    (index) => !getBlock(original, index).equals(getBlock(updated, index)),
  );
  appendTransaction(image, {
    writes: Object.fromEntries(changedBlocks.map((index) => [index, getBlock(updated, index)])),
  });

  const result = await extractInput(image);
  expect(result.warnings).toEqual([]);
  expect(result.paths).toEqual(['b', 'c', 'd', 'link', 'lost+found']);
  expect(result.getEntry('link').linkTarget).toBe('b');
  expect(result.getEntry('').header).toEqual({ 'ext.label': 'journaled' });
});

test.for(VARIANTS.slice(2))('a corrupt transaction is not replayed, with $features $openOptions', async (variant) => {
  const image = await createImage(variant.features);
  appendTransaction(image, { ...variant, writes: { a: createBlock('1st') } });
  appendTransaction(image, { ...variant, writes: { b: createBlock('2nd') } });
  patchImage(image, (bytes) => bytes.write('X', bytes.indexOf('2nd2nd')));
  const result = await extractInput(image);
  expect(result.getEntry('').status).toBe('damaged');
  expect(result.warnings).toMatchObject([{ code: 'journal_not_replayed', path: '' }]);
  expect(readFilePrefixes(result)).toEqual(['1st', 'old', 'old', 'old']);
});

test('a volume that needs an external journal is unsupported', async () => {
  const image = await createImage();
  runDebugfs(image, 'ssv journal_inum 0', 'feature needs_recovery');
  const result = await extractInput(image);
  expect(result.getEntry('').status).toBe('unsupported');
  expect(result.warnings).toMatchObject([
    { code: 'journal_not_replayed', message: expect.stringMatching(/another device/) },
  ]);
});

test.for([
  { sequenceDelta: 0, status: 'ok' },
  { sequenceDelta: 1, status: 'unsupported' },
])('a fast commit $sequenceDelta transactions after the last commit leaves the volume $status', async (testCase) => {
  const image = await createImage();
  appendTransaction(image, { writes: { a: createBlock('new') } });
  patchImage(image, (bytes) => {
    const superblock = bytes.subarray(getJournalOffset(image, 0));
    superblock.writeUInt32BE(superblock.readUInt32BE(40) | 0x20, 40);
    const fastCommitHead = bytes.subarray(getJournalOffset(image, superblock.readUInt32BE(16) - 255));
    fastCommitHead.set([9, 0, 8, 0]);
    fastCommitHead.writeUInt32LE(superblock.readUInt32BE(24) + testCase.sequenceDelta, 8);
  });
  const result = await extractInput(image);
  expect([result.getEntry('').status, readFilePrefixes(result)[0]]).toEqual([testCase.status, 'new']);
});
