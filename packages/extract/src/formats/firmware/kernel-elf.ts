import { readBits } from '../shared/bitfields.ts';

const ELF64_HEADER_BYTES = 64;
const ELF_OFFSETS = { class: 4, byteOrder: 5, type: 16, entryPoint: 24 };
const ELFCLASS64 = 2;
const ELFDATA2MSB = 2;
const ET_EXEC = 2;

/**
 * Whether an ELF file is linked for the upper half of the address space, as only kernels and boot loaders are. Unlike
 * other programs, these are scanned: they contain an initramfs or, as on MIPS, the compressed kernel.
 */
export function isKernelElf(head: Buffer): boolean {
  if (head.toString('latin1', 0, 4) !== '\x7fELF' || head.length < ELF64_HEADER_BYTES) return false;
  const wordBytes = head[ELF_OFFSETS.class] === ELFCLASS64 ? 8 : 4;
  const isBigEndian = head[ELF_OFFSETS.byteOrder] === ELFDATA2MSB;
  const readWord = (offset: number) => readBits(head, 8 * offset, 8 * wordBytes, isBigEndian);
  const upperHalfStart = 2 ** (8 * wordBytes - 1);
  const programHeaderOffset = readWord(ELF_OFFSETS.entryPoint + wordBytes);
  // On x86 the entry point is a physical address, so the virtual address of the first segment is also checked.
  const segmentAddressOffset = programHeaderOffset + 2 * wordBytes;
  const isExecutable = readBits(head, 8 * ELF_OFFSETS.type, 16, isBigEndian) === ET_EXEC;
  if (!isExecutable || segmentAddressOffset + wordBytes > head.length) return false;
  return Math.max(readWord(ELF_OFFSETS.entryPoint), readWord(segmentAddressOffset)) >= upperHalfStart;
}
