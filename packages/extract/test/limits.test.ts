import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { GiB, MiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import { runCommand } from '../../../test/support/images.ts';
import { createTar } from './fixtures/disks-and-archives.ts';
import { createTree, extractInput } from './support/extraction.ts';

const LIMIT_WARNING = { code: 'limit_exceeded' };

test('extraction of nested containers stops at the depth limit', async () => {
  const nested = Array.from({ length: 40 }).reduce((bytes) => gzipSync(bytes), 'core');
  expect((await extractInput(nested)).warnings).toMatchObject([LIMIT_WARNING]);
});

test('extraction stops at maxEntryCount and keeps the earlier entries', async () => {
  const result = await extractInput(createTar(await createTree({ a: '', b: '', c: '' })), {
    limits: { maxEntryCount: 2 },
  });
  expect(result).toMatchObject({ paths: ['a', 'b'], warnings: [LIMIT_WARNING] });
});

test('decompression stops at maxExpandedBytes', async () => {
  const result = await extractInput(gzipSync(Buffer.alloc(40 * MiB)), { limits: { maxExpandedBytes: 4 * MiB } });
  expect([result.getEntry('').status, result.warnings[0]]).toMatchObject(['unsupported', LIMIT_WARNING]);
});

test('a 900 GiB sparse member exceeds the size limit, and the other members are extracted', async () => {
  const tree = await createTree({ later: 'text' });
  runCommand('truncate', ['-s', `${900 * GiB}`, join(tree, 'huge')]);
  const result = await extractInput(createTar(tree, '--sparse'));
  expect([result.warnings, result.readText('later')]).toMatchObject([[{ ...LIMIT_WARNING, path: 'huge' }], 'text']);
});
