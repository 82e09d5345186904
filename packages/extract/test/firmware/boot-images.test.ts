import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createFitScript, createUImageScript } from '../fixtures/device-images.ts';
import { createTrx } from '../fixtures/synthetic-images.ts';
import { extractInput } from '../support/extraction.ts';
import { expectParts } from '../support/firmware-parts.ts';
import { buildImage } from '../support/root-filesystem.ts';
import { generateCompressibleBytes, generateRandomBytes } from '../support/sample-bytes.ts';

const PARTS = {
  kernel: { data: generateRandomBytes(5001, 1) },
  ramdisk: { data: generateRandomBytes(3002, 2) },
  dtb: { data: generateRandomBytes(803, 3) },
};
const FIT_HASH_ALGORITHMS = { kernel: 'sha256', dtb: 'crc32' };
const createAndroidBootScript = (options) =>
  `mkbootimg --kernel root/kernel --ramdisk root/ramdisk ${options} -o image`;
const mapNamesToThemselves = (...names) => Object.fromEntries(names.map((name) => [name, name]));

/** Each row has a format name, a script for `buildImage`, and the key in `PARTS` for each expected path. */
const IMAGE_CASES = [
  ['uimage', createUImageScript('-T kernel -d root/kernel'), mapNamesToThemselves('kernel')],
  [
    'uimage',
    createUImageScript('-T multi -d root/kernel:root/ramdisk:root/dtb'),
    { part1: 'kernel', part2: 'ramdisk', part3: 'dtb' },
  ],
  ['uimage', createUImageScript('-T script -d root/dtb'), { script: 'dtb' }],
  ['fit', createFitScript(FIT_HASH_ALGORITHMS, ''), mapNamesToThemselves('kernel', 'dtb')],
  ['fit', createFitScript(FIT_HASH_ALGORITHMS, '-E'), mapNamesToThemselves('kernel', 'dtb')],
  ['fit', createFitScript(FIT_HASH_ALGORITHMS, '-E -p 0x2000'), mapNamesToThemselves('kernel', 'dtb')],
  [
    'android-boot',
    createAndroidBootScript('--second root/dtb --pagesize 4096'),
    { ...mapNamesToThemselves('kernel', 'ramdisk'), second: 'dtb' },
  ],
  [
    'android-boot',
    createAndroidBootScript('--header_version 2 --dtb root/dtb'),
    mapNamesToThemselves('kernel', 'ramdisk', 'dtb'),
  ],
  ['android-boot', createAndroidBootScript('--header_version 3'), mapNamesToThemselves('kernel', 'ramdisk')],
  [
    'android-vendor-boot',
    'mkbootimg --header_version 3 --vendor_ramdisk root/ramdisk --dtb root/dtb --vendor_boot image',
    mapNamesToThemselves('ramdisk', 'dtb'),
  ],
];

test.for(IMAGE_CASES)(
  'extracts the parts of %s at offset 0 and after a vendor header, and marks a truncated part (%#)',
  async ([format, script, partNamesByPath]) => {
    const image = await buildImage(PARTS, script);
    const result = await extractInput(image);
    expect(result.getEntry('').format).toBe(format);
    expect(result.paths).toEqual(Object.keys(partNamesByPath).sort());
    expectParts(result, partNamesByPath, PARTS);
    expectParts(
      await extractInput(Buffer.concat([generateRandomBytes(51), image])),
      partNamesByPath,
      PARTS,
      `${format}1/`,
    );

    const [path, partName] = Object.entries(partNamesByPath).at(-1);
    const truncated = await extractInput(image.subarray(0, image.indexOf(PARTS[partName].data) + 100));
    expect(truncated.getEntry('').status).toBe('truncated');
    expect(truncated.getEntry(path)).toMatchObject({ status: 'truncated', size: 100 });
  },
);

test('round-trips parts of random sizes', async () => {
  const partArbitrary = fc
    .oneof(fc.integer({ min: 1, max: 9000 }), fc.constantFrom(2048, 4096))
    .map((size) => ({ data: generateRandomBytes(size) }));
  const partsArbitrary = fc.record({ kernel: partArbitrary, ramdisk: partArbitrary, dtb: partArbitrary });
  const property = fc.asyncProperty(
    partsArbitrary,
    fc.constantFrom(...IMAGE_CASES),
    async (tree, [, script, partNamesByPath]) => {
      expectParts(await extractInput(await buildImage(tree, script)), partNamesByPath, tree);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 12 });
});

test.for([IMAGE_CASES[0], IMAGE_CASES[3]])(
  'keeps a %s part with a checksum mismatch and marks it as damaged',
  async ([, script]) => {
    const image = await buildImage(PARTS, script);
    image[image.indexOf(PARTS.kernel.data) + 9] ^= 1;
    expect((await extractInput(image)).getEntry('kernel')).toMatchObject({ status: 'damaged', size: 5001 });
  },
);

test('does not detect a plain device tree as a FIT image', async () => {
  const image = await buildImage({}, `echo '/dts-v1/; / { model = "images"; cpus { }; };' | dtc -o image -O dtb`);
  expect((await extractInput(image)).getEntry('').format).toBeUndefined();
});

test('extracts an LZMA uImage and a SquashFS at unaligned offsets after a vendor header', async () => {
  const script = `xz -Flzma < root/kernel > k; ${createUImageScript('-T kernel -d k')}; mksquashfs root fs -quiet -comp xz; cat fs >> image`;
  const tree = { kernel: { data: generateCompressibleBytes(70_000) } };
  const result = await extractInput(
    Buffer.concat([generateRandomBytes(117), await buildImage(tree, script), Buffer.alloc(5000, 0xff)]),
  );
  expectParts(result, { 'uimage1/kernel/content': 'kernel', 'squashfs1/kernel': 'kernel' }, tree);
});

test('extracts the parts of a TRX image, and detects truncation and a checksum mismatch', async () => {
  const image = createTrx(PARTS.kernel.data, PARTS.ramdisk.data);
  expectParts(
    await extractInput(Buffer.concat([generateRandomBytes(32), image])),
    { part1: 'kernel', part2: 'ramdisk' },
    PARTS,
    'trx1/',
  );
  expect((await extractInput(image.subarray(0, 6000))).getEntry('part2').status).toBe('truncated');
  expect((await extractInput(image.fill(0, 99, 109))).getEntry('').status).toBe('damaged');
});
