import { KiB } from '@firmstack/model';
import type { ByteSource } from '../../bytes/source.ts';
import type { StreamDecoder, WriteOutput } from '../../codecs/stream-decoders.ts';
import { toExtractionError } from '../../errors.ts';
import type { Format, FormatDescription } from '../../format.ts';
import { matchesMagic } from '../../magic-search.ts';
import type { HeaderFields } from '../../metadata.ts';

interface CompressorOptions extends Pick<Format, 'name' | 'magics'> {
  description: Omit<FormatDescription, 'category'>;
  /** Checks the start of a stream. `head` has at least `PROBE_BYTES`, unless the source ends earlier. */
  probe?: (head: Buffer) => boolean;
  decodeStream(
    source: ByteSource,
    write: WriteOutput,
    onHeader: (fields: HeaderFields) => void,
  ): ReturnType<StreamDecoder>;
}

const PROBE_BYTES = 32;
const MAX_PADDING_BYTES = 4 * KiB;

/** Defines a format whose files are one or more concatenated streams, as parallel compressors write them. */
export function defineCompressor({
  name,
  description,
  magics,
  probe = () => true,
  decodeStream,
}: CompressorOptions): Format {
  const isStreamStart = (head: Buffer) => magics.some(({ bytes }) => matchesMagic(head, 0, bytes)) && probe(head);
  return {
    name,
    description: { ...description, category: 'compressor' },
    magics,
    isScannable: true,
    probe: (_source, head) => probe(head),
    async extract(source, container) {
      const { output, write } = container.tools.createWriter();
      try {
        for (let offset = 0; ;) {
          // A file can have thousands of streams, so only the first one's header is reported.
          const onHeader = (fields: HeaderFields) => offset === 0 && container.addHeader(name, fields);
          offset += await decodeStream(source.slice(offset), write, onHeader);
          // xz allows zeros between streams.
          const paddingBytes = container.isScanMatch
            ? 0
            : Math.max(0, source.read(offset, MAX_PADDING_BYTES).findIndex(Boolean));
          if (!isStreamStart(source.read(offset + paddingBytes, PROBE_BYTES))) {
            container.setEndOffset(offset);
            break;
          }
          offset += paddingBytes;
        }
      } catch (error) {
        container.recordError(toExtractionError(error));
      }
      container.addWrappedSource(output);
    },
  };
}
