import { writeFile } from 'node:fs/promises';
import { execa } from 'execa';

export async function compileProgram(file, source, flags = []) {
  await execa('gcc', ['-O1', '-fno-inline', '-x', 'c', '-', '-o', file, ...flags], { input: source });
  return file;
}

export const GREETER_SOURCE = `
  #include <stdio.h>
  int sector(int n) __asm__("_ZN4Disk6sectorEi");
  int sector(int n) { return n * 4919 + 7; }
  static int hidden(int n) { return printf("hello, sector %d\\n", sector(n)); }
  int greet(int n) { return hidden(n) + 1; }
  int main(int argc, char **argv) { return greet(argc) + 1; }`;

/**
 * A function that exceeds the decompiler's instruction limit and one that takes many seconds, between two trivial ones.
 */
export const UNDECOMPILABLE_SOURCE = `
  int before(int n) { return n + 1; }
  void too_long(void) { __asm__(".rept 101000\\nnop\\n.endr"); }
  void use(int *);
  void slow_to_decompile(void) {
    int v[400];
    ${Array.from({ length: 400 }, (_, i) => `use(v + ${i}); if (v[${(i * 7) % 400}]) use(v + ${(i * 13) % 400});`).join('')}
    ${Array.from({ length: 400 }, (_, i) => `while (v[${i}]) use(v + ${(i * 3) % 400});`).join('')}
  }
  int after(int n) { return n + 2; }`;

/** Compiles two functions that are linked at the same address, like the code banks of a microcontroller. */
export async function compileOverlayProgram(file) {
  const linkerScript = `SECTIONS { .text 0x10000 : { *(.text) } OVERLAY 0x20000 : AT (0x30000) { .one { *(.one) } .two { *(.two) } } }`;
  await writeFile(`${file}.ld`, linkerScript);
  const source = `
    __attribute__((section(".one"))) int first_bank(void) { return 0x1111; }
    __attribute__((section(".two"))) int second_bank(void) { return 0x2222; }
    void _start(void) {}`;
  const flags = ['-nostdlib', '-static', '-fno-asynchronous-unwind-tables', '-Wl,--build-id=none', `-Wl,-T,${file}.ld`];
  return compileProgram(file, source, flags);
}

/** Writes the top 256 bytes of a 6502's memory: code that stores 42, and three interrupt vectors that point to it. */
export async function write6502Rom(file) {
  const image = Buffer.alloc(256);
  image.write('a92a8d341260', 'hex');
  image.write('00ff00ff00ff', 250, 'hex');
  await writeFile(file, image);
  return { programFile: file, raw: { language: '6502:LE:16:default', baseAddress: '0xff00' } };
}

/** Writes an x86-64 Mach-O executable with one segment, one section and one function, `_answer`, which returns 42. */
export async function writeMachO(file) {
  const encodeUint32 = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const encodeUint64 = (...values) => Buffer.from(BigUint64Array.from(values, BigInt).buffer);
  const encodeName = (text) => Buffer.from(text.padEnd(16, '\0'));
  const [baseAddress, codeOffset, symbolTableOffset, stringTableOffset] = [0x100000000, 0x200, 0x300, 0x310];
  const loadCommands = Buffer.concat([
    ...[
      encodeUint32(0x19, 152),
      encodeName('__TEXT'),
      encodeUint64(baseAddress, 0x1000, 0, 0x1000),
      encodeUint32(5, 5, 1, 0),
    ],
    ...[
      encodeName('__text'),
      encodeName('__TEXT'),
      encodeUint64(baseAddress + codeOffset, 6),
      encodeUint32(codeOffset, 0, 0, 0, 0x80000400, 0, 0, 0),
    ],
    encodeUint32(0x2, 24, symbolTableOffset, 1, stringTableOffset, 16),
    ...[encodeUint32(0x80000028, 24), encodeUint64(codeOffset, 0)],
  ]);
  const image = Buffer.alloc(0x1000);
  Buffer.concat([encodeUint32(0xfeedfacf, 0x01000007, 3, 2, 3, loadCommands.length, 1, 0), loadCommands]).copy(image);
  image.write('b82a000000c3', codeOffset, 'hex');
  Buffer.concat([encodeUint32(1, 0x010f), encodeUint64(baseAddress + codeOffset)]).copy(image, symbolTableOffset);
  image.write('\0_answer', stringTableOffset);
  await writeFile(file, image);
  return file;
}
