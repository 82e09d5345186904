import { promisify } from 'node:util';
import { FirmstackError, KiB, MiB } from '@firmstack/model';
import { libzstd } from '@firmstack/runtime/libzstd';
import pLimit from 'p-limit';
import { acquireBuffer, releaseBuffer } from '../buffer-pool.ts';

const ZSTD_C_COMPRESSION_LEVEL = 100;
const ZSTD_C_CHECKSUM_FLAG = 201;

const COMPRESSION_LEVEL = 1;
const HEADER_BYTES = 4;
export const MAX_CONTENTS_BYTES = 16 * MiB;
/** Below this size, a synchronous call is faster than one on the thread pool. */
const MAX_SYNC_CALL_BYTES = 32 * KiB;
/** The size of the libuv thread pool. Limiting concurrent calls to it also keeps koffi's own queue short. */
const MAX_CONTEXTS = 4;

const createOutOfMemoryError = () =>
  new FirmstackError('out_of_memory', 'zstd failed to allocate memory. Free some memory and retry.', {
    kind: 'retryable',
  });

/** Wraps a zstd function. The wrapper fills `target` from `source`, and returns the length or a negative error code. */
function createCodec(
  runCodec: typeof libzstd.compressWithContext,
  allocateContext: () => unknown,
  configureContext: (context: unknown) => void = () => {},
) {
  const runInThreadPool = promisify(runCodec.async);
  const createContext = () => {
    const context = allocateContext();
    if (!context) throw createOutOfMemoryError();
    configureContext(context);
    return context;
  };
  const syncContext = createContext();
  const idleContexts: unknown[] = Array.from({ length: MAX_CONTEXTS }, createContext);
  const limitConcurrency = pLimit(MAX_CONTEXTS);
  // Keeps the buffers of a pending native call from being garbage collected.
  const pendingArguments = new Set<unknown[]>();

  return async (target: Buffer, source: Buffer): Promise<number> => {
    const codecArguments = [target, target.length, source, source.length];
    if (target.length + source.length < MAX_SYNC_CALL_BYTES) return Number(runCodec(syncContext, ...codecArguments));
    return limitConcurrency(async () => {
      const context = idleContexts.pop();
      pendingArguments.add(codecArguments);
      try {
        return Number(await runInThreadPool(context, ...codecArguments));
      } finally {
        pendingArguments.delete(codecArguments);
        idleContexts.push(context);
      }
    });
  };
}

const compressBuffer = createCodec(libzstd.compressWithContext, libzstd.createCompressionContext, (context) => {
  libzstd.setCompressionParameter(context, ZSTD_C_COMPRESSION_LEVEL, COMPRESSION_LEVEL);
  libzstd.setCompressionParameter(context, ZSTD_C_CHECKSUM_FLAG, 1);
});
const decompressBuffer = createCodec(libzstd.decompressWithContext, libzstd.createDecompressionContext);

/** Returns a frame in a pooled buffer: the length of `contents` as a uint32, then `contents` as one zstd frame. */
export async function encodeFrame(contents: Buffer): Promise<Buffer> {
  const frame = acquireBuffer(HEADER_BYTES + Number(libzstd.getCompressBound(contents.length)));
  frame.writeUInt32LE(contents.length);
  const length = await compressBuffer(frame.subarray(HEADER_BYTES), contents);
  // The buffer has the worst-case size, so only an allocation can fail.
  if (length < 0) throw createOutOfMemoryError();
  return frame.subarray(0, HEADER_BYTES + length);
}

/** Returns the frame's contents in a pooled buffer, or undefined if the frame is damaged. */
export async function decodeFrame(frame: Buffer): Promise<Buffer | undefined> {
  const length = frame.length > HEADER_BYTES ? frame.readUInt32LE() : Infinity;
  if (length > MAX_CONTENTS_BYTES) return undefined;
  const contents = acquireBuffer(length);
  if ((await decompressBuffer(contents, frame.subarray(HEADER_BYTES))) === length) return contents;
  releaseBuffer(contents);
  return undefined;
}
