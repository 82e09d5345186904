import { type FileHandle, open } from 'node:fs/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Blake3Hasher, KiB, MiB } from '@firmstack/model';
import { writeSparse } from '@firmstack/runtime/zeros';

const BUFFER_BYTES = MiB;
const GC_INTERVAL_BYTES = 8 * MiB;
const SYNC_INTERVAL_BYTES = 32 * MiB;
/** Smaller holes would split the writes of an upload for little gain. */
const MIN_HOLE_BYTES = 64 * KiB;

/** The number of bytes written to a file so far, and the hash state after those bytes. */
export interface HashedPrefix {
  size: number;
  hasher: Blake3Hasher;
}

/** Hashers are reused, because the garbage collector is slow to free their native memory. */
const idleHashers: Blake3Hasher[] = [];

// Each socket read allocates a buffer, and V8 accumulates about 100 MB of unreachable ones before it collects them.
setFlagsFromString('--expose-gc');
const collectGarbage: NodeJS.GCFunction = runInNewContext('gc');

/** Streams bytes into a new file, and returns once it is on disk. */
export async function writeSparseFile(
  file: string,
  source: AsyncIterable<Buffer>,
): Promise<{ blake3: string; size: number }> {
  await using handle = await open(file, 'wx', 0o600);
  const prefix = { size: 0, hasher: idleHashers.pop() ?? new Blake3Hasher() };
  try {
    await appendSparseFile(handle, prefix, source);
    return { blake3: prefix.hasher.digest('hex'), size: prefix.size };
  } finally {
    prefix.hasher.reset();
    idleHashers.push(prefix.hasher);
  }
}

/** Appends `source` to a file that ends at `prefix.size`, with holes for runs of zeros, and syncs it. Updates `prefix`. */
export async function appendSparseFile(
  handle: FileHandle,
  prefix: HashedPrefix,
  source: AsyncIterable<Buffer>,
): Promise<void> {
  let pendingWrite = Promise.resolve();
  let pendingSync = Promise.resolve();
  try {
    for await (const block of splitIntoBlocks(source)) {
      prefix.hasher.update(block);
      await pendingWrite;
      // The next block is received and hashed during this write. An error is thrown where the write is awaited.
      pendingWrite = writeSparse(handle, block, prefix.size, MIN_HOLE_BYTES);
      pendingWrite.catch(() => {});
      prefix.size += block.length;
      if (prefix.size % GC_INTERVAL_BYTES < block.length) collectGarbage({ type: 'minor' });
      // Syncing while the upload is still arriving shortens the final sync, which the client waits for.
      if (prefix.size % SYNC_INTERVAL_BYTES >= block.length) continue;
      await pendingSync;
      pendingSync = handle.datasync();
      pendingSync.catch(() => {});
    }
    await Promise.all([pendingWrite, pendingSync]);
    await handle.truncate(prefix.size);
    await handle.datasync();
  } finally {
    await Promise.allSettled([pendingWrite, pendingSync]);
  }
}

/**
 * Regroups `source` into blocks of `BUFFER_BYTES`. Two buffers alternate, so a block stays valid until the second block
 * after it is requested.
 */
async function* splitIntoBlocks(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let currentBuffer: Buffer | undefined;
  let spareBuffer: Buffer | undefined;
  let bufferedBytes = 0;
  for await (const chunk of source) {
    for (let chunkOffset = 0; chunkOffset < chunk.length;) {
      currentBuffer ??= Buffer.allocUnsafeSlow(BUFFER_BYTES);
      const copiedBytes = chunk.copy(currentBuffer, bufferedBytes, chunkOffset);
      chunkOffset += copiedBytes;
      bufferedBytes += copiedBytes;
      if (bufferedBytes < BUFFER_BYTES) continue;
      yield currentBuffer;
      [currentBuffer, spareBuffer, bufferedBytes] = [spareBuffer, currentBuffer, 0];
    }
  }
  if (currentBuffer && bufferedBytes > 0) yield currentBuffer.subarray(0, bufferedBytes);
}
