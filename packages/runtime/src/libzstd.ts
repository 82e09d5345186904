import koffi from 'koffi';

// The system's libzstd is used because Node's zlib module creates a context and an output buffer for every call.
// Node exports the symbols of its own zstd version, to which the library's internal calls would bind without `deep`.
const library = koffi.load('libzstd.so.1', { deep: true });

/** Where the C function returns `size_t`, these return a signed value, which is negative for an error code. */
export const libzstd = {
  createCompressionContext: library.func('void *ZSTD_createCCtx()'),
  setCompressionParameter: library.func('intptr_t ZSTD_CCtx_setParameter(void *, int, int)'),
  getCompressBound: library.func('intptr_t ZSTD_compressBound(size_t)'),
  compressWithContext: library.func('intptr_t ZSTD_compress2(void *, void *, size_t, const void *, size_t)'),
  createDecompressionContext: library.func('void *ZSTD_createDCtx()'),
  freeDecompressionContext: library.func('intptr_t ZSTD_freeDCtx(void *)'),
  setDecompressionParameter: library.func('intptr_t ZSTD_DCtx_setParameter(void *, int, int)'),
  decompress: library.func('intptr_t ZSTD_decompress(void *, size_t, const void *, size_t)'),
  decompressWithContext: library.func('intptr_t ZSTD_decompressDCtx(void *, void *, size_t, const void *, size_t)'),
  decompressStream: library.func('intptr_t ZSTD_decompressStream(void *, void *, void *)'),
  findFrameCompressedSize: library.func('intptr_t ZSTD_findFrameCompressedSize(const void *, size_t)'),
};
