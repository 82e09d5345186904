import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import { createScratchDir } from '../../../../test/support/scratch.ts';
import { verifyManifest } from '../../src/jobs/execution/manifest.ts';

test('a manifest of exactly 32 MiB is read, and one byte more is rejected', async () => {
  const dir = await createScratchDir();
  const [manifestFile, outputDir] = [join(dir, 'manifest.json'), join(dir, 'output')];
  await mkdir(join(outputDir, 'é'), { recursive: true });
  await writeFile(join(outputDir, 'é/a'), 'abc');
  const text = Buffer.from(JSON.stringify({ files: [{ path: './é/a', size: 3 }] }));
  const padManifest = (sizeBytes) => Buffer.concat([text, Buffer.alloc(sizeBytes - text.length, ' ')]);

  await writeFile(manifestFile, padManifest(32 * MiB));
  expect(await verifyManifest(manifestFile, outputDir)).toEqual(['é/a']);
  await writeFile(manifestFile, padManifest(32 * MiB + 1));
  await expect(verifyManifest(manifestFile, outputDir)).rejects.toThrow('larger than 32 MiB');
});
