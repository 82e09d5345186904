import { crc32 } from 'node:zlib';
import type { ByteSource } from '../../bytes/source.ts';
import type { WriteOutput } from '../../codecs/stream-decoders.ts';

export function computeCrc32(source: ByteSource): number {
  let crc = 0;
  for (const chunk of source.readChunks()) crc = crc32(chunk, crc);
  return crc;
}

/** Returns a writer that forwards to `write`, and whose `crc` is the CRC-32 of the bytes written so far. */
export function createCrcWriter(write: WriteOutput): { crc: number; write: WriteOutput } {
  const writer = {
    crc: 0,
    write(bytes: Buffer) {
      if (bytes.length > 0) writer.crc = crc32(bytes, writer.crc);
      write(bytes);
    },
  };
  return writer;
}
