import koffi from 'koffi';

// Bindings of the system's compression libraries. A root file system has thousands of compressed files or blocks, so a
// process for each is too slow, and the command-line tools do not report where a stream ends.
// `@firmstack/runtime/libzstd` binds libzstd.

/** `deep` binds the library's internal calls to its own symbols, even if Node exports one with the same name. */
const loadLibrary = (name: string) => koffi.load(name, { deep: true });

const bz2 = loadLibrary('libbz2.so.1.0');
export const libbz2 = {
  initDecoder: bz2.func('int BZ2_bzDecompressInit(void *, int, int)'),
  decompress: bz2.func('int BZ2_bzDecompress(void *)'),
  endDecoder: bz2.func('int BZ2_bzDecompressEnd(void *)'),
};

const deflate = loadLibrary('libdeflate.so.0');
const INFLATE_PARAMETERS = 'void *, const uint8_t *, size_t, uint8_t *, size_t, _Out_ size_t *';
export const libdeflate = {
  createDecompressor: deflate.func('void *libdeflate_alloc_decompressor()'),
  decompressZlib: deflate.func(`int libdeflate_zlib_decompress(${INFLATE_PARAMETERS})`),
  decompressDeflate: deflate.func(`int libdeflate_deflate_decompress(${INFLATE_PARAMETERS})`),
  /** Also reports the compressed length. */
  decompressDeflateEx: deflate.func(`int libdeflate_deflate_decompress_ex(${INFLATE_PARAMETERS}, _Out_ size_t *)`),
};

const lz4 = loadLibrary('liblz4.so.1');
export const liblz4 = {
  decompressBlock: lz4.func('int LZ4_decompress_safe(const uint8_t *, uint8_t *, int, int)'),
  decompressBlockPrefix: lz4.func('int LZ4_decompress_safe_partial(const uint8_t *, uint8_t *, int, int, int)'),
  createFrameContext: lz4.func('int LZ4F_createDecompressionContext(_Out_ void **, uint32_t)'),
  decompressFrame: lz4.func(
    'int LZ4F_decompress(void *, void *, _Inout_ size_t *, const void *, _Inout_ size_t *, void *)',
  ),
  freeFrameContext: lz4.func('int LZ4F_freeDecompressionContext(void *)'),
};

const lzma = loadLibrary('liblzma.so.5');
export const liblzma = {
  initXzDecoder: lzma.func('int lzma_stream_decoder(void *, uint64_t, uint32_t)'),
  initLzmaDecoder: lzma.func('int lzma_alone_decoder(void *, uint64_t)'),
  decompress: lzma.func('int lzma_code(void *, int)'),
  endDecoder: lzma.func('void lzma_end(void *)'),
  decompressXzBuffer: lzma.func(
    'int lzma_stream_buffer_decode(_Inout_ uint64_t *, uint32_t, void *, const uint8_t *, _Inout_ size_t *, size_t, uint8_t *, _Inout_ size_t *, size_t)',
  ),
};
export const LZMA_ACTION = { run: 0, finish: 3 };
export const LZMA_STATUS = { ok: 0, streamEnd: 1, memoryError: 5, bufferError: 10 };

export const liblzo = {
  decompress: loadLibrary('liblzo2.so.2').func(
    'int lzo1x_decompress_safe(const uint8_t *, size_t, uint8_t *, _Inout_ size_t *, void *)',
  ),
};

/** The size of `lzma_stream`, which is larger than `bz_stream`. */
export const STREAM_STRUCT_BYTES = 136;
/** The offsets of the fields that `lzma_stream` and `bz_stream` share, on 64-bit little-endian hosts. */
const STREAM_OFFSETS = { nextIn: 0, availIn: 8, nextOut: 24, availOut: 32 };

/** Points an `lzma_stream` or a `bz_stream` to its buffers. The caller must keep both alive while they are in use. */
export function setStreamBuffers(stream: Buffer, input: Buffer, output: Buffer): void {
  stream.writeBigUInt64LE(koffi.address(input), STREAM_OFFSETS.nextIn);
  stream.writeUInt32LE(input.length, STREAM_OFFSETS.availIn);
  stream.writeBigUInt64LE(koffi.address(output), STREAM_OFFSETS.nextOut);
  stream.writeUInt32LE(output.length, STREAM_OFFSETS.availOut);
}

export const getUnreadInputBytes = (stream: Buffer) => stream.readUInt32LE(STREAM_OFFSETS.availIn);
export const getUnusedOutputBytes = (stream: Buffer) => stream.readUInt32LE(STREAM_OFFSETS.availOut);
