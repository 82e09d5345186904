import { KiB, MiB } from '@firmstack/model';
import { libzstd } from '@firmstack/runtime/libzstd';
import {
  getUnreadInputBytes,
  getUnusedOutputBytes,
  LZMA_ACTION,
  LZMA_STATUS,
  libdeflate,
  liblz4,
  liblzma,
  liblzo,
  STREAM_STRUCT_BYTES,
  setStreamBuffers,
} from './native-libraries.ts';

/**
 * Decompresses one block of a file system into at most `limitBytes`. Resolves to `undefined` if the block is damaged.
 * Blocks are independent, so large ones are decoded concurrently in the thread pool.
 */
export type BlockDecoder = (block: Buffer, limitBytes: number) => Promise<Buffer | undefined>;

type NativeFunction = typeof libzstd.decompress;

/** For a smaller output, dispatching a block to another thread costs more than decoding it. */
const MIN_THREAD_POOL_BYTES = 16 * KiB;
const LZMA_MEMORY_LIMIT_BYTES = 256 * MiB;
const LZMA_HEADER_BYTES = 13;

/** Calls `decompress` in the thread pool, or on this thread if `outputBytes` is small. */
function callDecompressor(decompress: NativeFunction, outputBytes: number, args: unknown[]): number | Promise<number> {
  if (outputBytes < MIN_THREAD_POOL_BYTES) return decompress(...args);
  return new Promise((resolve, reject) => {
    decompress.async(...args, (error: unknown, result: number) => (error ? reject(error) : resolve(result)));
  });
}

/** A pool of libdeflate decompressors, each of which supports only one call at a time. */
const idleDecompressors: unknown[] = [];

function createLibdeflateDecoder(decompress: NativeFunction): BlockDecoder {
  return async (block, limitBytes) => {
    const output = Buffer.allocUnsafe(limitBytes);
    const outputLengthRef = [0];
    const decompressor = idleDecompressors.pop() ?? libdeflate.createDecompressor();
    const args = [decompressor, block, block.length, output, limitBytes, outputLengthRef];
    const status = await callDecompressor(decompress, limitBytes, args);
    idleDecompressors.push(decompressor);
    return status === 0 ? output.subarray(0, outputLengthRef[0]) : undefined;
  };
}

export const decodeZlibBlock = createLibdeflateDecoder(libdeflate.decompressZlib);
export const decodeDeflateBlock = createLibdeflateDecoder(libdeflate.decompressDeflate);

/** Creates a decoder from a function that returns the decoded length, or a negative error code. */
function createLengthReturningDecoder(
  decompress: NativeFunction,
  buildArgs: (block: Buffer, output: Buffer) => unknown[],
): BlockDecoder {
  return async (block, limitBytes) => {
    const output = Buffer.allocUnsafe(limitBytes);
    const length = await callDecompressor(decompress, limitBytes, buildArgs(block, output));
    return length >= 0 && length <= limitBytes ? output.subarray(0, length) : undefined;
  };
}

export const decodeZstdBlock = createLengthReturningDecoder(libzstd.decompress, (block, output) => [
  output,
  output.length,
  block,
  block.length,
]);

export const decodeLz4Block = createLengthReturningDecoder(liblz4.decompressBlock, (block, output) => [
  block,
  output,
  block.length,
  output.length,
]);

/** Decodes the first `limitBytes` of a block that may be longer, or followed by padding. */
export const decodeLz4BlockPrefix = createLengthReturningDecoder(liblz4.decompressBlockPrefix, (block, output) => [
  block,
  output,
  block.length,
  output.length,
  output.length,
]);

export const decodeLzoBlock: BlockDecoder = async (block, limitBytes) => {
  const output = Buffer.allocUnsafe(limitBytes);
  const outputLengthRef = [limitBytes];
  const status = await callDecompressor(liblzo.decompress, limitBytes, [
    block,
    block.length,
    output,
    outputLengthRef,
    null,
  ]);
  return status === 0 ? output.subarray(0, outputLengthRef[0]) : undefined;
};

export const decodeXzBlock: BlockDecoder = async (block, limitBytes) => {
  const output = Buffer.allocUnsafe(limitBytes);
  const outputLengthRef = [0];
  const args = [[LZMA_MEMORY_LIMIT_BYTES], 0, null, block, [0], block.length, output, outputLengthRef, limitBytes];
  const status = await callDecompressor(liblzma.decompressXzBuffer, limitBytes, args);
  return status === LZMA_STATUS.ok ? output.subarray(0, outputLengthRef[0]) : undefined;
};

/** Packs LZMA's numbers of literal context, literal position and position bits into its properties byte. */
export const packLzmaProperties = (lc: number, lp: number, pb: number) => (pb * 5 + lp) * 9 + lc;

/** Returns the header of the `.lzma` format. Without `sizeBytes`, it declares the decoded size as unknown. */
export function createLzmaHeader(properties: number, dictionaryBytes: number, sizeBytes?: number): Buffer {
  const header = Buffer.alloc(LZMA_HEADER_BYTES, 0xff);
  header[0] = properties;
  header.writeUInt32LE(dictionaryBytes, 1);
  if (sizeBytes !== undefined) header.writeBigUInt64LE(BigInt(sizeBytes), 5);
  return header;
}

/**
 * Decodes LZMA data that has no header. If it has no end marker and `sizeBytes` is not set, its length is unknown, and
 * the result may end in a few extra bytes.
 */
export async function decodeRawLzmaBlock(
  data: Buffer,
  limitBytes: number,
  properties: number,
  sizeBytes?: number,
): Promise<Buffer | undefined> {
  // The first byte of the range coder is always zero.
  if (data[0] !== 0) return undefined;
  // The struct points to the input and the output. All three share one allocation, which the call keeps alive.
  const outputOffset = STREAM_STRUCT_BYTES + LZMA_HEADER_BYTES + data.length;
  const stream = Buffer.allocUnsafeSlow(outputOffset + limitBytes).fill(0, 0, STREAM_STRUCT_BYTES);
  const [input, output] = [stream.subarray(STREAM_STRUCT_BYTES, outputOffset), stream.subarray(outputOffset)];
  createLzmaHeader(properties, limitBytes, sizeBytes).copy(input);
  data.copy(input, LZMA_HEADER_BYTES);
  if (liblzma.initLzmaDecoder(stream, LZMA_MEMORY_LIMIT_BYTES) !== LZMA_STATUS.ok) {
    throw new Error('Memory allocation failed in liblzma');
  }
  setStreamBuffers(stream, input, output);
  const status = await callDecompressor(liblzma.decompress, limitBytes, [stream, LZMA_ACTION.finish]);
  const length = limitBytes - getUnusedOutputBytes(stream);
  const isInputConsumed = getUnreadInputBytes(stream) === 0;
  liblzma.endDecoder(stream);
  const isComplete =
    status === LZMA_STATUS.streamEnd || (sizeBytes === undefined && (status === LZMA_STATUS.ok || isInputConsumed));
  return isComplete && length > 0 ? output.subarray(0, length) : undefined;
}

/** Decodes LZMA data that starts with the `.lzma` header. */
export const decodeLzmaBlock: BlockDecoder = async (block, limitBytes) => {
  if (block.length <= LZMA_HEADER_BYTES) return undefined;
  const sizeBytes = Number(block.readBigInt64LE(5));
  if (sizeBytes < -1 || sizeBytes > limitBytes) return undefined;
  const data = block.subarray(LZMA_HEADER_BYTES);
  return decodeRawLzmaBlock(data, limitBytes, block.readUInt8(0), sizeBytes === -1 ? undefined : sizeBytes);
};
