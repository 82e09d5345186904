import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashBlake3 } from '@firmstack/model';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { fetchDebianPackage } from '../../../../test/support/debian.ts';
import { createScratchDir } from '../../../../test/support/scratch.ts';
import { extractInput } from '../support/extraction.ts';

const listEntryHashes = ({ entries }) => entries.map((entry) => entry.blake3);

function hashFilesInDirectory(dir, namePattern = /./) {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter(
    (file) => file.isFile() && namePattern.test(file.name),
  );
  return files.map((file) => hashBlake3(readFileSync(join(file.parentPath, file.name))));
}

test("extracts the files of iPXE's bootable ISO, and the EFI program in its boot image", async () => {
  const packageRoot = await fetchDebianPackage('ipxe');
  const [image, dir] = [join(packageRoot, 'usr/lib/ipxe/ipxe.iso'), await createScratchDir()];
  await execa('bsdtar', ['-xf', image, '-C', dir]);
  const result = await extractInput(image);
  expect(listEntryHashes(result)).toEqual(expect.arrayContaining(hashFilesInDirectory(dir)));
  expect(result.getEntry('efi.img/efi/boot/bootx64.efi')).toMatchObject({
    blake3: hashBlake3(readFileSync(join(packageRoot, 'boot/ipxe.efi'))),
    program: { format: 'pe', architecture: 'x86-64' },
  });
  expect(result.warnings).toEqual([]);
});

test('extracts the modules of every OVMF volume, including volumes after the variable store', async () => {
  const packageRoot = await fetchDebianPackage('ovmf');
  const dir = await createScratchDir();
  await execa('7zz', ['x', '-aou', `-o${dir}`, join(packageRoot, 'usr/share/OVMF/OVMF_CODE.fd')]);
  const moduleHashes = hashFilesInDirectory(dir, /\.efi$/);
  expect(moduleHashes.length).toBeGreaterThan(100);
  for (const image of ['OVMF/OVMF_CODE.fd', 'ovmf/OVMF.fd']) {
    const result = await extractInput(join(packageRoot, 'usr/share', image));
    expect(listEntryHashes(result)).toEqual(expect.arrayContaining(moduleHashes));
    expect(result.entries.find(({ path }) => path.endsWith('volume2/SecMain.efi')).program.format).toBe('pe');
    expect(result.warnings).toEqual([]);
  }
});

test('detects the architecture of U-Boot and Syslinux binaries, and reports no damaged container in them', async () => {
  const [uBootRoot, syslinuxRoot] = [await fetchDebianPackage('u-boot-qemu'), await fetchDebianPackage('syslinux-efi')];
  const architecturesByBoard = {
    maltael: 'mipsel',
    malta64el: 'mips64el',
    'qemu-ppce500': 'powerpc',
    'qemu-riscv64': 'riscv64',
    'qemu-x86': 'x86',
    qemu_arm: 'arm',
    qemu_arm64: 'aarch64',
  };
  for (const [board, architecture] of Object.entries(architecturesByBoard)) {
    const [elf, raw] = await Promise.all(
      ['uboot.elf', 'u-boot.bin'].map((name) => extractInput(join(uBootRoot, 'usr/lib/u-boot', board, name))),
    );
    expect(elf.getEntry('').program).toEqual({ format: 'elf', architecture });
    expect(
      [...elf.entries, ...raw.entries].filter(({ status }) => status !== 'ok'),
      board,
    ).toEqual([]);
  }
  for (const [directory, architecture] of [
    ['efi32', 'x86'],
    ['efi64', 'x86-64'],
  ]) {
    const { entries } = await extractInput(join(syslinuxRoot, 'usr/lib/SYSLINUX.EFI', directory, 'syslinux.efi'));
    expect(entries).toMatchObject([{ status: 'ok', program: { format: 'pe', architecture } }]);
  }
});
