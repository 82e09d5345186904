import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashBlake3, KiB } from '@firmstack/model';
import { Sandbox } from '@firmstack/runtime/sandbox';
import { expect, onTestFinished, test } from 'vitest';
import { runCommand, writeTree } from '../../../test/support/images.ts';
import { createScratchDir } from '../../../test/support/scratch.ts';
import { Extractor } from '../src/index.ts';
import { createExtractRequest } from './support/extraction.ts';

/** Returns an extractor and a request for a tar that contains a file and a nested tar large enough to be reused. */
async function createTestExtractor() {
  const dir = await createScratchDir();
  const [spoolDir, slotDir] = [join(dir, 'spool'), join(dir, 'slot')];
  mkdirSync(spoolDir);
  const innerTar = runCommand('tar', [
    '-c',
    '-C',
    writeTree(join(dir, 'inner'), { big: randomBytes(300 * KiB) }),
    'big',
  ]);
  const outerTar = runCommand('tar', [
    '-c',
    '-C',
    writeTree(join(dir, 'outer'), { 'inner.tar': innerTar, note: 'hello' }),
    '.',
  ]);
  const extractor = new Extractor({
    sandbox: await Sandbox.create({ hidden: [dir] }),
    dir: slotDir,
    uploadDirs: [spoolDir],
  });
  onTestFinished(() => extractor.close());
  const request = { ...(await createExtractRequest(outerTar, spoolDir)), scratchDir: join(slotDir, 'task') };
  return { dir, extractor, request, innerTar };
}

test('members are extents of the upload, and the parser process handles consecutive requests', async () => {
  const { extractor, request } = await createTestExtractor();
  await extractor.startParser();
  const result = await extractor.extract(request);
  expect(result.entries.map(({ path }) => path)).toEqual(['', 'inner.tar', 'inner.tar/big', 'note']);
  const [extent] = result.contents.find((content) => content.blake3 === hashBlake3('hello')).extents;
  expect(readFileSync(extent.file).toString('utf8', extent.fileOffset, extent.fileOffset + 5)).toBe('hello');
  expect(extent.file).toBe(request.file);
  expect(await extractor.extract(request)).toEqual(result);
});

test('a container that is already extracted is marked as reused, and its members are not listed', async () => {
  const { extractor, request, innerTar } = await createTestExtractor();
  const result = await extractor.extract({
    ...request,
    isAlreadyExtracted: async (hash) => hash === hashBlake3(innerTar),
  });
  expect(result.entries.map(({ path }) => path)).toEqual(['', 'inner.tar', 'note']);
  expect(result.containers).toContainEqual({
    path: 'inner.tar',
    blake3: hashBlake3(innerTar),
    complete: true,
    reused: true,
  });
});

test('all entries of a directory with 65,537 files are returned', async () => {
  const { dir, extractor, request } = await createTestExtractor();
  const names = Array.from({ length: 65_537 }, (_, index) => `d/${index}`).sort();
  const formatCpioHeader = (name) =>
    `070701${[0, 0o100644, 0, 0, 1, 0, 0, 0, 0, 0, 0, 14, 0].map((field) => field.toString(16).padStart(8, '0')).join('')}${name.padEnd(14, '\0')}`;
  const archive = Buffer.from([...names, 'TRAILER!!!'].map(formatCpioHeader).join(''));
  const uploadRequest = await createExtractRequest(archive, join(dir, 'spool'));
  const { entries } = await extractor.extract({ ...uploadRequest, scratchDir: request.scratchDir });
  expect(entries.map(({ path }) => path)).toEqual(['', 'd', ...names]);
});

test('an abort rejects the request, and the next request succeeds in a new parser process', async () => {
  const { extractor, request } = await createTestExtractor();
  const abortController = new AbortController();
  const isAlreadyExtracted = async () => {
    abortController.abort(new Error('cancelled'));
    return false;
  };
  await expect(extractor.extract({ ...request, isAlreadyExtracted, signal: abortController.signal })).rejects.toThrow(
    'cancelled',
  );
  expect((await extractor.extract(request)).entries).toHaveLength(4);
});

test('an exit of the parser process rejects the request with a retryable parser_died error', async () => {
  const { extractor, request } = await createTestExtractor();
  const isAlreadyExtracted = () => extractor.close().then(() => false);
  const expectedError = { code: 'parser_died', kind: 'retryable' };
  await expect(extractor.extract({ ...request, isAlreadyExtracted })).rejects.toMatchObject(expectedError);
});

test('a name with a Unicode line separator reaches the parent process', async () => {
  const { dir, extractor, request } = await createTestExtractor();
  const name = 'a\u2028b\u2029c';
  const tar = runCommand('tar', ['-c', '-C', writeTree(join(dir, 'names'), { [name]: 'text' }), '.']);
  const { file, size, blake3 } = await createExtractRequest(tar, join(dir, 'spool'));
  const { entries } = await extractor.extract({ ...request, file, size, blake3 });
  expect(entries.map(({ path }) => path)).toEqual(['', name]);
});
