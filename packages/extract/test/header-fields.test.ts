import { linkSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { MiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import { createEmptyImage, runCommand } from '../../../test/support/images.ts';
import { createUImageScript } from './fixtures/device-images.ts';
import { createLuksImage, createSmallExtImage, createTar, PASSPHRASE } from './fixtures/disks-and-archives.ts';
import { createBzImage, createTrx, createUefiVolume } from './fixtures/synthetic-images.ts';
import { createTree, extractInput } from './support/extraction.ts';
import { buildImage } from './support/root-filesystem.ts';
import { generateRandomBytes } from './support/sample-bytes.ts';

const PARTS = { kernel: { data: generateRandomBytes(1000, 1) }, dtb: { data: generateRandomBytes(100, 2) } };
const GUIDS = ['01234567-89ab-cdef-0123-456789abcdef', 'fedcba98-7654-3210-fedc-ba9876543210'];

const FIT_SOURCE = `/dts-v1/; / { description = "board";
  images { kernel { data = /incbin/("root/kernel"); type = "kernel"; load = <0x41424300>; hash-1 { algo = "sha1"; }; }; };
  configurations { default = "a"; a { kernel = "kernel"; compatible = "acme,x", "acme,y"; }; }; };`;
const ANDROID_OPTIONS =
  "--kernel root/kernel --cmdline 'selinux=0' --os_version 13.1.2 --os_patch_level 2024-03 -o image";
const ANDROID_FIELDS = { cmdline: 'selinux=0', os_version: '13.1.2', os_patch_level: '2024-03' };

const prefixFieldNames = (format, fields) =>
  Object.fromEntries(Object.entries(fields).map(([name, value]) => [`${format}.${name}`, value]));

test.for([
  [
    'uimage',
    createUImageScript("-T kernel -a 0x8000 -e 0x8040 -n 'Linux 6' -d root/kernel"),
    {
      name: 'Linux 6',
      load_address: '0x8000',
      entry_point: '0x8040',
      os: 'linux',
      architecture: 'arm',
      type: 'kernel',
      compression: 'none',
    },
  ],
  [
    'fit',
    `echo '${FIT_SOURCE}' > t.its; mkimage -E -f t.its image`,
    {
      description: 'board',
      'images/kernel/type': 'kernel',
      'images/kernel/load': '0x41424300',
      'images/kernel/hash-1/algo': 'sha1',
      'configurations/default': 'a',
      'configurations/a/kernel': 'kernel',
      'configurations/a/compatible': '["acme,x","acme,y"]',
    },
  ],
  [
    'android-boot',
    `mkbootimg --header_version 2 --dtb root/dtb --ramdisk root/dtb --second root/dtb --board acme --base 0x20000000 ${ANDROID_OPTIONS}`,
    {
      ...ANDROID_FIELDS,
      header_version: '2',
      name: 'acme',
      kernel_address: '0x20008000',
      ramdisk_address: '0x21000000',
      second_address: '0x20f00000',
      tags_address: '0x20000100',
      dtb_address: '0x21f00000',
      page_bytes: '2048',
    },
  ],
  [
    'android-boot',
    `mkbootimg --header_version 3 ${ANDROID_OPTIONS}`,
    { ...ANDROID_FIELDS, header_version: '3', page_bytes: '4096' },
  ],
  [
    'android-vendor-boot',
    'mkbootimg --header_version 3 --vendor_ramdisk root/kernel --dtb root/dtb --vendor_cmdline quiet --board acme --vendor_boot image',
    {
      header_version: '3',
      name: 'acme',
      cmdline: 'quiet',
      kernel_address: '0x10008000',
      ramdisk_address: '0x11000000',
      tags_address: '0x10000100',
      dtb_address: '0x11f00000',
      page_bytes: '2048',
    },
  ],
  [
    'intel-hex',
    'srec_cat root/kernel -binary -offset 0x8000000 -execution-start-address 0x8000101 -o image -intel',
    { load_address: '0x8000000', entry_point: '0x8000101' },
  ],
  [
    'intel-hex',
    'objcopy -I binary -O ihex --change-section-address .data=0x10000 --set-start 0x10020 root/kernel image',
    { load_address: '0x10000', entry_point: '0x10020' },
  ],
  [
    'srec',
    'srec_cat root/kernel -binary -offset 0x10000 -header app -execution-start-address 0x10101 -o image -motorola',
    { header: 'app', load_address: '0x10000', entry_point: '0x10101' },
  ],
  ['gzip', 'gzip -c root/kernel > image', { name: 'kernel' }],
  ['lzo', 'lzop -c root/kernel > image', { name: 'kernel' }],
  [
    'qcow2',
    'qemu-img create -f qcow2 image 1M; qemu-img snapshot -c first image',
    { disk_bytes: '1048576', snapshot_count: '1' },
  ],
])(
  '%s reports the fields passed to its build tool, and no checksum or timestamp (%#)',
  async ([format, script, fields]) => {
    expect((await extractInput(await buildImage(PARTS, script))).getEntry('').header).toEqual(
      prefixFieldNames(format, fields),
    );
  },
);

test('TRX, bzImage and UEFI report their fields', async () => {
  const getHeader = async (image, path = '') => (await extractInput(image)).getEntry(path).header;
  const kernel = createBzImage(gzipSync('kernel'));
  kernel.writeUInt16LE(0x100, 0x20e);
  kernel.write('6.1.0', 0x300);
  expect(await getHeader(kernel)).toMatchObject({ 'bzimage.kernel_version': '6.1.0', 'bzimage.boot_protocol': '2.15' });
  expect(await getHeader(createTrx(PARTS.kernel.data, PARTS.dtb.data))).toEqual({
    'trx.version': '1',
    'trx.flags': '0x0',
  });
  expect(await getHeader(createUefiVolume(PARTS.dtb.data), 'volume1')).toMatchObject({
    'uefi.file_system': '8c8ce578-8a3d-4f1c-9935-896185c32dd3',
    'uefi.attributes': '0x800',
  });
});

async function extractDiskWithBootCode(script) {
  const image = createEmptyImage(`${await createTree({})}.disk`, 4 * MiB);
  runCommand('sfdisk', ['-q', '--no-reread', '--no-tell-kernel', image], { input: script });
  const bootCode = generateRandomBytes(440);
  const result = await extractInput(readFileSync(image).fill(bootCode, 0, 440));
  expect(result.readBytes('boot-code')).toEqual(bootCode);
  return result;
}

test('an MBR reports its boot code, its signature and each partition', async () => {
  const { getEntry } = await extractDiskWithBootCode(
    'label: dos\nlabel-id: 0x1234abcd\n2048,100,c,*\n4096,4000,5\n6144,200,83\n',
  );
  expect(getEntry('').header).toMatchObject({ 'mbr.disk_signature': '0x1234abcd', 'mbr.partition2.type': '0x5' });
  expect([getEntry('partition1').header, getEntry('partition5').header]).toEqual([
    prefixFieldNames('mbr', { type: '0xc', boot_flag: '0x80', start_bytes: '1048576', size_bytes: '51200' }),
    prefixFieldNames('mbr', { type: '0x83', boot_flag: '0x0', start_bytes: '3145728', size_bytes: '102400' }),
  ]);
});

test("a GPT reports its protective MBR's boot code, its GUID and each partition", async () => {
  const partitionLine = `start=2048, size=100, type=uefi, uuid=${GUIDS[1]}, name="démarrage", attrs="LegacyBIOSBootable GUID:60"`;
  const { getEntry } = await extractDiskWithBootCode(`label: gpt\nlabel-id: ${GUIDS[0]}\n${partitionLine}\n`);
  expect(getEntry('').header).toEqual({
    'mbr.disk_signature': '0x0',
    'gpt.disk_guid': GUIDS[0],
    'gpt.sector_bytes': '512',
  });
  expect(getEntry('partition1').header).toEqual(
    prefixFieldNames('gpt', {
      name: 'démarrage',
      type: 'c12a7328-f81f-11d2-ba4b-00a0c93ec93b',
      guid: GUIDS[1],
      attributes: '0x1000000000000004',
      start_bytes: '1048576',
      size_bytes: '51200',
    }),
  );
});

test('LUKS reports the same fields with and without a key', async () => {
  const image = createLuksImage(createSmallExtImage(await createTree({})), '--uuid', GUIDS[0], '--sector-size', '512');
  const expected = prefixFieldNames('luks', {
    uuid: GUIDS[0],
    cipher: 'aes-xts-plain64',
    sector_bytes: '512',
    key_slots: '0',
  });
  for (const luksKeys of [[], [PASSPHRASE]])
    expect((await extractInput(image, { luksKeys })).getEntry('').header).toEqual(expected);
});

test('both paths of a hard-linked container have its header fields', async () => {
  const tree = await createTree({ first: createTrx(PARTS.kernel.data, PARTS.dtb.data) });
  linkSync(join(tree, 'first'), join(tree, 'second'));
  const { getEntry } = await extractInput(createTar(tree));
  expect([getEntry('first').header['trx.version'], getEntry('second').header['trx.version']]).toEqual(['1', '1']);
});

test('a container with header fields from the enclosing archive is neither reused nor listed as reusable', async () => {
  const script = 'tar -cf inner.tar root; echo note | zip -q -c image.zip inner.tar; mv image.zip image';
  const image = await buildImage({ large: { data: generateRandomBytes(MiB) } }, script);
  const result = await extractInput(image, { isAlreadyExtracted: async () => true });
  expect(Object.values(result.getEntry('inner.tar').header)).toEqual(['note']);
  expect(result.paths).toContain('inner.tar/root/large');
  expect(result.containers.map(({ path }) => path)).toEqual(['']);
});
