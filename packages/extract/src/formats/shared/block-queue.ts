import type { ByteSource } from '../../bytes/source.ts';
import type { BlockDecoder } from '../../codecs/block-decoders.ts';
import { ExtractionError, toExtractionError } from '../../errors.ts';
import type { ReaderTools } from '../../reader-tools.ts';
import type { LoadSource } from './file-extents.ts';

/** The number of blocks that are decoded ahead, enough to use every core while this thread hashes. */
const READAHEAD_BLOCKS = 64;

interface QueuedBlock {
  decode?: () => Promise<Buffer>;
  pendingOutput?: Promise<Buffer>;
  result?: ByteSource | ExtractionError;
}

/** Decodes blocks into scratch space in the order in which they were enqueued, with readahead. */
export class BlockQueue {
  readonly #tools: ReaderTools;
  readonly #blocks: QueuedBlock[] = [];
  #startedCount = 0;
  #storedCount = 0;
  #limitError: ExtractionError | undefined;

  constructor(tools: ReaderTools) {
    this.#tools = tools;
  }

  /** Returns a function that waits until the block is decoded and stored, and then returns it or throws its error. */
  enqueueBlock(decode: () => Promise<Buffer>): LoadSource {
    const block: QueuedBlock = { decode };
    this.#blocks.push(block);
    return async () => {
      while (!block.result) await this.#storeNextBlock();
      if (block.result instanceof ExtractionError) throw block.result;
      return block.result;
    };
  }

  /** Enqueues a block that must decode to exactly `sizeBytes`. */
  enqueueFixedSizeBlock(decoder: BlockDecoder, readCompressed: () => Buffer, sizeBytes: number): LoadSource {
    return this.enqueueBlock(async () => {
      const bytes = await decodeBlock(decoder, readCompressed(), sizeBytes);
      if (bytes.length >= sizeBytes) return bytes;
      throw new ExtractionError('damaged', `A block decodes to ${bytes.length} bytes instead of ${sizeBytes}.`);
    });
  }

  async #storeNextBlock(): Promise<void> {
    if (this.#limitError) throw this.#limitError;
    for (const block of this.#blocks.slice(this.#startedCount, this.#storedCount + READAHEAD_BLOCKS)) {
      block.pendingOutput = block.decode?.();
      // Suppress `unhandledRejection`. The error is handled when this block is stored.
      block.pendingOutput?.catch(() => {});
      this.#startedCount++;
    }
    const block = this.#blocks[this.#storedCount++] as QueuedBlock;
    try {
      block.result = this.#tools.storeBytes((await block.pendingOutput) as Buffer);
    } catch (error) {
      block.result = toExtractionError(error);
      if (block.result.code === 'limit_exceeded') this.#limitError = block.result;
    }
    block.decode = block.pendingOutput = undefined;
  }
}

/** Calls `decoder`, and throws if the block is damaged. */
export async function decodeBlock(decoder: BlockDecoder, compressed: Buffer, limitBytes: number): Promise<Buffer> {
  const bytes = await decoder(compressed, limitBytes);
  if (!bytes)
    throw new ExtractionError(
      'damaged',
      `A compressed block of ${compressed.length} bytes is damaged, or uses an unknown compression method.`,
    );
  return bytes;
}
