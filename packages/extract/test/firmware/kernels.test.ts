import { test } from 'vitest';
import { createBzImage, createZImage } from '../fixtures/synthetic-images.ts';
import { extractInput } from '../support/extraction.ts';
import { expectParts } from '../support/firmware-parts.ts';
import { buildImage } from '../support/root-filesystem.ts';
import { generateCompressibleBytes } from '../support/sample-bytes.ts';

test.for(['gzip -n9', 'xz -Ccrc32', 'lzma', 'lzop -9', 'lz4 -l', 'zstd -19', 'bzip2'])(
  'extracts a kernel compressed with %s from a bzImage, and from a zImage whose decompressor contains magic bytes',
  async (compressCommand) => {
    const kernel = generateCompressibleBytes(20_000);
    const stream = await buildImage({ kernel: { data: kernel } }, `cat root/kernel | ${compressCommand} > image`);
    const payload = compressCommand.startsWith('gzip')
      ? stream
      : Buffer.concat([stream, Buffer.from(Uint32Array.of(kernel.length).buffer)]);
    for (const image of [createZImage(payload), createBzImage(payload)])
      expectParts(await extractInput(image), { 'kernel/content': 'kernel' }, { kernel: { data: kernel } });
  },
);
