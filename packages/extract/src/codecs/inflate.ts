import { createInflateRaw } from 'node:zlib';
import { getErrorCode, KiB, MiB } from '@firmstack/model';
import type { ByteSource } from '../bytes/source.ts';
import { libdeflate } from './native-libraries.ts';
import { createDamagedStreamError, createTruncatedStreamError, type WriteOutput } from './stream-decoders.ts';

// A stream that fits in these buffers is decoded in one synchronous call, so small files bypass the thread pool.
const inputBuffer = Buffer.allocUnsafeSlow(256 * KiB);
const outputBuffer = Buffer.allocUnsafeSlow(4 * MiB);
const decompressor = libdeflate.createDecompressor();

/** Decodes the raw deflate stream at the start of `source`, and returns its compressed length. */
export function decodeDeflateStream(source: ByteSource, write: WriteOutput): number | Promise<number> {
  const input = inputBuffer.subarray(0, source.size);
  source.readInto(input, 0);
  const [readBytesRef, writtenBytesRef]: [[number], [number]] = [[0], [0]];
  const status = libdeflate.decompressDeflateEx(
    decompressor,
    input,
    input.length,
    outputBuffer,
    outputBuffer.length,
    readBytesRef,
    writtenBytesRef,
  );
  // The stream is large, truncated or damaged. zlib distinguishes these cases, and outputs the data before an error.
  if (status !== 0) return inflateIncrementally(source, write);
  write(outputBuffer.subarray(0, writtenBytesRef[0]));
  return readBytesRef[0];
}

async function inflateIncrementally(source: ByteSource, write: WriteOutput): Promise<number> {
  const inflater = createInflateRaw({ chunkSize: 256 * KiB });
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  const pendingChunks: Buffer[] = [];
  const withErrorHandling = (callback: () => void) => () => {
    try {
      callback();
    } catch (error) {
      pendingChunks.length = 0;
      inflater.destroy();
      reject(error);
    }
  };
  const flushOutput = () => {
    for (const chunk of pendingChunks.splice(0)) write(chunk);
  };
  let inputOffset = 0;
  const writeNextInput = withErrorHandling(() => {
    // The inflater leaves input unconsumed once it has reached the end of the stream.
    if (inflater.destroyed || inflater.bytesWritten < inputOffset) return;
    if (inputOffset === source.size) return void inflater.end();
    const chunk = source.read(inputOffset, MiB);
    inputOffset += chunk.length;
    inflater.write(chunk, writeNextInput);
  });
  // Flushing is deferred by one event loop iteration, so that it overlaps with inflating the next chunk.
  inflater.on('data', (chunk) => pendingChunks.push(chunk) === 1 && setImmediate(withErrorHandling(flushOutput)));
  inflater.on('end', resolve);
  inflater.on('error', (error) => {
    const errorsByCode: Record<string, Error> = {
      Z_BUF_ERROR: createTruncatedStreamError(),
      Z_DATA_ERROR: createDamagedStreamError(),
    };
    reject(errorsByCode[getErrorCode(error) ?? ''] ?? error);
  });
  writeNextInput();
  try {
    await promise;
    return inflater.bytesWritten;
  } finally {
    inflater.destroy();
    flushOutput();
  }
}
