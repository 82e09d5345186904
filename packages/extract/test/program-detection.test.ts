import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { runCommand } from '../../../test/support/images.ts';
import { createTar } from './fixtures/disks-and-archives.ts';
import { createTree, extractInput } from './support/extraction.ts';

const createHeader = (magic, hexByOffset) => {
  const bytes = Buffer.alloc(256);
  bytes.write(magic, 'latin1');
  for (const [offset, hex] of Object.entries(hexByOffset)) bytes.write(hex, Number(offset), 'hex');
  return bytes;
};

test.each([
  ['an ARM kernel module', createHeader('\x7fELF\x01\x01', { 16: '01002800' }), { format: 'elf', architecture: 'arm' }],
  [
    'a big-endian MIPS executable',
    createHeader('\x7fELF\x01\x02', { 16: '00020008' }),
    { format: 'elf', architecture: 'mips' },
  ],
  ['a core dump', createHeader('\x7fELF\x02\x01', { 16: '04003e00' }), undefined],
  ['a PE file', createHeader('MZ', { 60: '80', 128: '504500006486' }), { format: 'pe', architecture: 'x86-64' }],
  ['text that starts with MZ', Buffer.from('MZ'.repeat(99)), undefined],
  [
    'a Mach-O file',
    createHeader('\xcf\xfa\xed\xfe', { 4: '0c000001', 12: '02' }),
    { format: 'macho', architecture: 'aarch64' },
  ],
  ['a Java class', createHeader('\xca\xfe\xba\xbe', { 4: '0000003400000007' }), undefined],
])('classifies %s by its header', async (_name, bytes, program) => {
  expect((await extractInput(bytes)).getEntry('').program).toEqual(program);
});

test('detects a gzip-compressed executable as a program, but not its separate debug file', async () => {
  const tree = await createTree({ 'true.gz': gzipSync(readFileSync('/bin/true')) });
  runCommand('objcopy', ['--only-keep-debug', '/bin/true', join(tree, 'true.debug')]);
  const { getEntry } = await extractInput(createTar(tree));
  const architecture = { x64: 'x86-64', arm64: 'aarch64' }[process.arch];
  expect([getEntry('true.gz/content').program, getEntry('true.debug').program]).toEqual([
    { format: 'elf', architecture },
    undefined,
  ]);
});
