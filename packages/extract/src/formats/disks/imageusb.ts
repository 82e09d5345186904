import { readUInt64LE } from '../../bytes/binary-fields.ts';
import { ExtractionError } from '../../errors.ts';
import type { Format } from '../../format.ts';

const HEADER_BYTES = 512;
const IMAGE_SIZE_OFFSET = 48;

export const imageUsbFormat: Format = {
  name: 'imageusb',
  description: {
    title: 'ImageUSB',
    category: 'disk',
    supported:
      'The image after the header, whose declared length is checked. The layout is from a third-party implementation: no real file or vendor specification was available',
    unsupported: 'The checksums',
  },
  magics: [{ offset: 0, bytes: Buffer.from('imageUSB', 'utf16le') }],
  extract(source, container) {
    const declaredBytes = readUInt64LE(source.readExactly(0, HEADER_BYTES), IMAGE_SIZE_OFFSET);
    const payload = source.slice(HEADER_BYTES);
    const mismatchMessage = `The ImageUSB header declares ${declaredBytes} bytes, but ${payload.size} follow it.`;
    if (declaredBytes > payload.size) container.recordError(new ExtractionError('truncated', mismatchMessage));
    // The entire payload is read even if `declaredBytes` is smaller, because the excess may contain partitions.
    if (declaredBytes < payload.size) container.addWarning('length_mismatch', mismatchMessage);
    container.addWrappedSource(payload);
  },
};
