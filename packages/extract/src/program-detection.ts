import type { ProgramKind } from '@firmstack/model';
import { readUInt64BE, readUInt64LE } from './bytes/binary-fields.ts';
import type { ByteSource } from './bytes/source.ts';

/** Detects the programs that Ghidra can load directly: executables, libraries, objects and kernel modules. */
export function detectProgram(source: ByteSource, head: Buffer): ProgramKind | undefined {
  if (head.length < 52) return undefined;
  const magic = head.readUInt32BE(0);
  if (magic === 0x7f454c46) return detectElf(source, head);
  if (magic >>> 16 === 0x4d5a) return detectPe(source, head);
  return detectMachO(head, magic);
}

const ARCHITECTURES_BY_ELF_MACHINE: Record<number, string> = {
  2: 'sparc',
  3: 'x86',
  4: 'm68k',
  15: 'hppa',
  18: 'sparc',
  20: 'powerpc',
  22: 's390',
  42: 'superh',
  43: 'sparc64',
  62: 'x86-64',
  83: 'avr',
  94: 'xtensa',
  105: 'msp430',
  247: 'bpf',
  258: 'loongarch',
};

function getElfArchitecture(machine: number, is64Bit: boolean, isLittleEndian: boolean): string {
  if (machine === 8) return `mips${is64Bit ? '64' : ''}${isLittleEndian ? 'el' : ''}`;
  if (machine === 21) return isLittleEndian ? 'ppc64le' : 'ppc64';
  if (machine === 40) return isLittleEndian ? 'arm' : 'armeb';
  if (machine === 183) return isLittleEndian ? 'aarch64' : 'aarch64-be';
  if (machine === 243) return is64Bit ? 'riscv64' : 'riscv32';
  return ARCHITECTURES_BY_ELF_MACHINE[machine] ?? `machine-${machine}`;
}

const SHT_NOBITS = 8;
const SHF_EXECINSTR = 4;

function detectElf(source: ByteSource, head: Buffer): ProgramKind | undefined {
  const [is64Bit, isLittleEndian] = [head[4] === 2, head[5] === 1];
  if (![head[4], head[5]].every((value) => value === 1 || value === 2)) return undefined;
  const readUInt = (bytes: Buffer, offset: number, widthBytes: number) => {
    if (widthBytes === 8) return isLittleEndian ? readUInt64LE(bytes, offset) : readUInt64BE(bytes, offset);
    return isLittleEndian ? bytes.readUIntLE(offset, widthBytes) : bytes.readUIntBE(offset, widthBytes);
  };
  const wordBytes = is64Bit ? 8 : 4;
  // `e_type` must be relocatable, executable, shared or vendor-specific. Type 4 is a core dump.
  const type = readUInt(head, 16, 2);
  if (type === 0 || (type > 3 && type < 0xfe00)) return undefined;

  // A separate debug file keeps the headers of the code sections, but none of their bytes.
  const sectionHeaderBytes = is64Bit ? 64 : 40;
  const sectionHeaders = source.read(
    readUInt(head, 24 + 2 * wordBytes, wordBytes),
    readUInt(head, 36 + 3 * wordBytes, 2) * sectionHeaderBytes,
  );
  const codeSectionTypes = [];
  for (let offset = 0; offset + sectionHeaderBytes <= sectionHeaders.length; offset += sectionHeaderBytes) {
    if (readUInt(sectionHeaders, offset + 8, wordBytes) & SHF_EXECINSTR)
      codeSectionTypes.push(readUInt(sectionHeaders, offset + 4, 4));
  }
  if (codeSectionTypes.length > 0 && codeSectionTypes.every((sectionType) => sectionType === SHT_NOBITS))
    return undefined;
  return { format: 'elf', architecture: getElfArchitecture(readUInt(head, 18, 2), is64Bit, isLittleEndian) };
}

const ARCHITECTURES_BY_PE_MACHINE = new Map([
  [0x14c, 'x86'],
  [0x166, 'mipsel'],
  [0x1a2, 'superh'],
  [0x1a6, 'superh'],
  [0x1c0, 'arm'],
  [0x1c2, 'arm'],
  [0x1c4, 'arm'],
  [0x1f0, 'powerpc'],
  [0x1f2, 'powerpc'],
  [0x5032, 'riscv32'],
  [0x5064, 'riscv64'],
  [0x6264, 'loongarch'],
  [0x8664, 'x86-64'],
  [0xaa64, 'aarch64'],
]);

function detectPe(source: ByteSource, head: Buffer): ProgramKind | undefined {
  const header = source.readExactly(head.readUInt32LE(60), 24);
  if (header.toString('latin1', 0, 4) !== 'PE\0\0') return undefined;
  const machine = header.readUInt16LE(4);
  return { format: 'pe', architecture: ARCHITECTURES_BY_PE_MACHINE.get(machine) ?? `machine-${machine}` };
}

const ARCHITECTURES_BY_MACHO_CPU_TYPE = new Map([
  [7, 'x86'],
  [12, 'arm'],
  [18, 'powerpc'],
  [0x1000007, 'x86-64'],
  [0x100000c, 'aarch64'],
  [0x1000012, 'ppc64'],
  [0x200000c, 'aarch64'],
]);
const MACHO_CORE_FILE_TYPE = 4;
const MACHO_DSYM_FILE_TYPE = 10;

function detectMachO(head: Buffer, magic: number): ProgramKind | undefined {
  let cpuType: number;
  if (magic === 0xcafebabe) {
    // Java classes share this magic, and have a version of 45 or more at the offset of the architecture count.
    if (head.readUInt32BE(4) >= 45) return undefined;
    cpuType = head.readUInt32BE(8);
  } else {
    const isLittleEndian = magic === 0xcefaedfe || magic === 0xcffaedfe;
    if (!isLittleEndian && magic !== 0xfeedface && magic !== 0xfeedfacf) return undefined;
    const readField = (offset: number) => (isLittleEndian ? head.readUInt32LE(offset) : head.readUInt32BE(offset));
    if ([MACHO_CORE_FILE_TYPE, MACHO_DSYM_FILE_TYPE].includes(readField(12))) return undefined;
    cpuType = readField(4);
  }
  const architecture = ARCHITECTURES_BY_MACHO_CPU_TYPE.get(cpuType);
  return architecture ? { format: 'macho', architecture } : undefined;
}
