#!/bin/sh
# Compiles the committed inputs of the golden tests. Another compiler gives other bytes, which need new file names.
set -eu
cd "$(dirname "$0")"
flags='-O2 -Wl,--build-id=none -Wl,-z,noseparate-code -Wl,-z,max-page-size=4096'
for release in 1 2; do
  x86_64-linux-gnu-gcc $flags -DRELEASE=$release sample.c -o x86-64-$release.elf
  arm-linux-gnueabihf-gcc $flags -s -DRELEASE=$release sample.c -o arm-$release.elf
done
arm-linux-gnueabihf-gcc -Os -mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -fno-pie -no-pie -ffreestanding -nostdlib -DFREESTANDING \
  -DRELEASE=1 -Wl,--build-id=none,-e,main,-Ttext=0x8000000,-Tdata=0x20000000 sample.c -o cortex-m.bin
arm-linux-gnueabihf-objcopy -O binary -j .text -j .rodata cortex-m.bin
chmod -x ./*.elf ./*.bin
