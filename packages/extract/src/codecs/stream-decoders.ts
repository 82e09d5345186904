import { FirmstackError, GiB, KiB } from '@firmstack/model';
import { libzstd } from '@firmstack/runtime/libzstd';
import koffi from 'koffi';
import type { ByteSource } from '../bytes/source.ts';
import { ExtractionError } from '../errors.ts';
import {
  getUnreadInputBytes,
  getUnusedOutputBytes,
  LZMA_ACTION,
  LZMA_STATUS,
  libbz2,
  liblz4,
  liblzma,
  STREAM_STRUCT_BYTES,
  setStreamBuffers,
} from './native-libraries.ts';

/** Receives decoded bytes, in a buffer that may be overwritten after the call. */
export type WriteOutput = (bytes: Buffer) => void;

/** Decodes the stream at the start of `source`, and returns its compressed length. */
export type StreamDecoder = (source: ByteSource, write: WriteOutput) => number | Promise<number>;

export const createTruncatedStreamError = () => new ExtractionError('truncated', 'The compressed stream is truncated.');
export const createDamagedStreamError = () => new ExtractionError('damaged', 'The compressed stream is damaged.');

const createOutOfMemoryError = () =>
  new FirmstackError('out_of_memory', 'A decompressor ran out of memory. Free some memory and retry.', {
    kind: 'retryable',
  });

// The libraries keep pointers to these buffers. That is safe because they are never freed and every use is synchronous.
const inputBuffer = Buffer.allocUnsafeSlow(128 * KiB);
const outputBuffer = Buffer.allocUnsafeSlow(512 * KiB);
const streamStruct = Buffer.allocUnsafeSlow(STREAM_STRUCT_BYTES);

type StepStatus = 'incomplete' | 'ended' | 'damaged';

/** Decodes a prefix of `input`, a part of `inputBuffer`, into `outputBuffer`. */
type DecodeStep = (input: Buffer) => { unreadBytes: number; writtenBytes: number; status: StepStatus };

/** Calls `decodeStep` until the stream ends, and returns the compressed length. */
function runDecodeLoop(source: ByteSource, write: WriteOutput, decodeStep: DecodeStep): number {
  let input = inputBuffer.subarray(0, 0);
  for (let sourceOffset = 0; ;) {
    if (input.length === 0 && sourceOffset < source.size) {
      input = inputBuffer.subarray(0, Math.min(inputBuffer.length, source.size - sourceOffset));
      source.readInto(input, sourceOffset);
      sourceOffset += input.length;
    }
    const { unreadBytes, writtenBytes, status } = decodeStep(input);
    if (writtenBytes > 0) write(outputBuffer.subarray(0, writtenBytes));
    if (status === 'ended') return sourceOffset - unreadBytes;
    if (status === 'damaged') throw createDamagedStreamError();
    if (writtenBytes === 0 && unreadBytes === input.length) {
      throw unreadBytes === 0 ? createTruncatedStreamError() : createDamagedStreamError();
    }
    input = input.subarray(input.length - unreadBytes);
  }
}

/** The functions and status codes of a library that decodes through `streamStruct`. */
interface StructDecoderOptions {
  initDecoder(): number;
  decompress(): number;
  endDecoder(): void;
  statusCodes: { incomplete: number[]; ended: number; outOfMemory: number };
}

function createStructDecoder({ initDecoder, decompress, endDecoder, statusCodes }: StructDecoderOptions) {
  const decodeStep: DecodeStep = (input) => {
    setStreamBuffers(streamStruct, input, outputBuffer);
    const statusCode = decompress();
    if (statusCode === statusCodes.outOfMemory) throw createOutOfMemoryError();
    return {
      unreadBytes: getUnreadInputBytes(streamStruct),
      writtenBytes: outputBuffer.length - getUnusedOutputBytes(streamStruct),
      status:
        statusCode === statusCodes.ended
          ? 'ended'
          : statusCodes.incomplete.includes(statusCode)
            ? 'incomplete'
            : 'damaged',
    };
  };
  return (source: ByteSource, write: WriteOutput): number => {
    streamStruct.fill(0);
    if (initDecoder() !== 0) throw createOutOfMemoryError();
    try {
      return runDecodeLoop(source, write, decodeStep);
    } finally {
      endDecoder();
    }
  };
}

const LZMA_MEMORY_LIMIT_BYTES = 2 * GiB;

const createLiblzmaDecoder = (initDecoder: () => number) =>
  createStructDecoder({
    initDecoder,
    decompress: () => liblzma.decompress(streamStruct, LZMA_ACTION.run),
    endDecoder: () => liblzma.endDecoder(streamStruct),
    statusCodes: {
      incomplete: [LZMA_STATUS.ok, LZMA_STATUS.bufferError],
      ended: LZMA_STATUS.streamEnd,
      outOfMemory: LZMA_STATUS.memoryError,
    },
  });

export const decodeXzStream = createLiblzmaDecoder(() =>
  liblzma.initXzDecoder(streamStruct, LZMA_MEMORY_LIMIT_BYTES, 0),
);
export const decodeLzmaStream = createLiblzmaDecoder(() =>
  liblzma.initLzmaDecoder(streamStruct, LZMA_MEMORY_LIMIT_BYTES),
);

export const decodeBzip2Stream = createStructDecoder({
  initDecoder: () => libbz2.initDecoder(streamStruct, 0, 0),
  decompress: () => libbz2.decompress(streamStruct),
  endDecoder: () => libbz2.endDecoder(streamStruct),
  statusCodes: { incomplete: [0], ended: 4, outOfMemory: -3 },
});

/** libzstd and liblz4 return the size of the input that they expect next, 0 at the end, or a negative error code. */
const toStepStatus = (result: number): StepStatus => (result < 0 ? 'damaged' : result === 0 ? 'ended' : 'incomplete');

const ZSTD_WINDOW_LOG_MAX_PARAMETER = 100;
const ZSTD_MEMORY_ERROR = -64;

/** Returns the frame at the start of `bytes`, without any trailing data. */
export function sliceZstdFrame(bytes: Buffer): Buffer {
  const frameBytes = libzstd.findFrameCompressedSize(bytes, bytes.length);
  if (frameBytes < 0) throw createDamagedStreamError();
  return bytes.subarray(0, frameBytes);
}

/** Returns a `ZSTD_inBuffer` or a `ZSTD_outBuffer`: the address, the size and the position. */
const createZstdBufferStruct = (bytes: Buffer) => BigUint64Array.of(koffi.address(bytes), BigInt(bytes.length), 0n);

export function decodeZstdStream(source: ByteSource, write: WriteOutput): number {
  const context = libzstd.createDecompressionContext();
  if (!context) throw createOutOfMemoryError();
  try {
    // Streams written with --long need more than the default window.
    libzstd.setDecompressionParameter(context, ZSTD_WINDOW_LOG_MAX_PARAMETER, 31);
    return runDecodeLoop(source, write, (input) => {
      const [inputStruct, outputStruct] = [createZstdBufferStruct(input), createZstdBufferStruct(outputBuffer)];
      const result = libzstd.decompressStream(context, outputStruct, inputStruct);
      if (result === ZSTD_MEMORY_ERROR) throw createOutOfMemoryError();
      const unreadBytes = input.length - Number(inputStruct[2]);
      return { unreadBytes, writtenBytes: Number(outputStruct[2]), status: toStepStatus(result) };
    });
  } finally {
    libzstd.freeDecompressionContext(context);
  }
}

const LZ4_API_VERSION = 100;
const LZ4_MEMORY_ERROR = -9;

export function decodeLz4Stream(source: ByteSource, write: WriteOutput): number {
  const contextRef = [null];
  if (liblz4.createFrameContext(contextRef, LZ4_API_VERSION) !== 0) throw createOutOfMemoryError();
  const [context] = contextRef;
  try {
    return runDecodeLoop(source, write, (input) => {
      const [readBytesRef, writtenBytesRef] = [[input.length], [outputBuffer.length]];
      const result = liblz4.decompressFrame(context, outputBuffer, writtenBytesRef, input, readBytesRef, null);
      if (result === LZ4_MEMORY_ERROR) throw createOutOfMemoryError();
      const unreadBytes = input.length - Number(readBytesRef[0]);
      return { unreadBytes, writtenBytes: Number(writtenBytesRef[0]), status: toStepStatus(result) };
    });
  } finally {
    liblz4.freeFrameContext(context);
  }
}
