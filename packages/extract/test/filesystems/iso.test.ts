import { expect, test } from 'vitest';
import { extractInput } from '../support/extraction.ts';
import { buildImage, getActualEntries, getExpectedEntries } from '../support/root-filesystem.ts';
import { generateRandomBytes } from '../support/sample-bytes.ts';

test('an ISO without Rock Ridge uses its Joliet names if it has any, and its ISO 9660 names otherwise', async () => {
  const tree = { 'Long Directory/caf\xc3\xa9.text': { data: generateRandomBytes(3000) } };
  const buildIso = (options) => buildImage(tree, `xorriso -as mkisofs -quiet --norock ${options} -o image root`);
  expect(getActualEntries(await extractInput(await buildIso('-J')))).toMatchObject(getExpectedEntries(tree));
  expect((await extractInput(await buildIso(''))).paths).toEqual(['LONG_DIR', 'LONG_DIR/CAF_.TEX']);
});

test('a hybrid ISO 9660 and UDF image is read as UDF, which has the original names', async () => {
  const tree = { 'A long name/in Mixed case.text': { data: generateRandomBytes(3000) } };
  expect(
    getActualEntries(await extractInput(await buildImage(tree, 'genisoimage -quiet -udf -o image root'))),
  ).toMatchObject(getExpectedEntries(tree));
});

test('relocated deep directories have their original paths, and a boot image without a directory record is listed', async () => {
  const tree = { '1/2/3/4/5/6/7/8/9/deep': { data: generateRandomBytes(10) } };
  const options = '-R -rr_reloc_dir moved -b boot -no-emul-boot -hide boot -no-pad';
  const result = await extractInput(
    await buildImage(
      { ...tree, boot: { data: generateRandomBytes(4096) } },
      `xorriso -as mkisofs -quiet ${options} -o image root`,
    ),
  );
  expect(getActualEntries(result)).toMatchObject(getExpectedEntries(tree));
  expect(result.readBytes('[boot]/image1')).toEqual(generateRandomBytes(4096));
});

test('a hybrid ISO reports its boot catalog and its system area', async () => {
  const options =
    '-b bios -no-emul-boot -boot-load-size 4 -eltorito-alt-boot -e efi -no-emul-boot -efi-boot-part --efi-boot-image';
  const tree = { bios: { data: Buffer.alloc(4096, 'bios') }, efi: { data: Buffer.alloc(4096, 'efi') } };
  const result = await extractInput(await buildImage(tree, `xorriso -as mkisofs -quiet ${options} -o image root`));
  expect(result.getEntry('').header).toMatchObject({
    'iso.boot1.platform': 'x86',
    'iso.boot1.emulation': 'none',
    'iso.boot1.load_sectors': '4',
    'iso.boot2.platform': 'EFI',
  });
  expect(result.readText('[reserved]/data1')).toContain('EFI PART');
  expect(result.warnings).toEqual([]);
});
