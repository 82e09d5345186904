import { createDamagedStreamError, createTruncatedStreamError } from '../../codecs/stream-decoders.ts';
import { defineMagic, type Format } from '../../format.ts';

/** This format has neither an end marker nor a checksum, so it is not scannable. */
export const compressFormat: Format = {
  name: 'compress',
  description: {
    title: 'compress',
    category: 'compressor',
    supported: 'The `.Z` format. It has no checksum and no end marker, so damage and truncation can go undetected',
  },
  magics: [defineMagic([0x1f, 0x9d])],
  // The flags byte must select block mode (0x80) and a maximum code width of 9 to 16 bits.
  probe: (_source, head) => head.readUInt8(2) >= 0x89 && head.readUInt8(2) <= 0x90,
  async extract(source, container) {
    const { output, exitCode, stderr } = await container.tools.runCommand('gzip', ['-dc'], { input: source });
    if (exitCode !== 0) {
      container.recordError(
        stderr.includes('unexpected end') ? createTruncatedStreamError() : createDamagedStreamError(),
      );
    }
    container.addWrappedSource(output);
  },
};
