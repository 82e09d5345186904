import { on } from 'node:events';
import { MessageChannel } from 'node:worker_threads';
import type { FunctionSummary } from '@firmstack/compare';
import { deserializeError, type SerializedError } from '@firmstack/model';
import { Piscina } from 'piscina';
import type { StoreSettings } from '../stores.ts';
import { unpackSummaries } from './batch.ts';
import type { SummaryRequest } from './thread.ts';

/** A larger inventory is read by a dedicated thread that exits afterwards, which frees its memory for the matcher. */
const MAX_SHARED_POOL_FUNCTIONS = 25_000;

const createPool = (maxThreads: number) =>
  new Piscina<SummaryRequest, SerializedError | undefined>({
    filename: import.meta.resolve('./thread.ts'),
    minThreads: 0,
    maxThreads,
    idleTimeout: Number.POSITIVE_INFINITY,
    // With atomics an idle thread blocks, and the timers of its database pool and its reader lease would not run.
    atomics: 'disabled',
  });

/** Idle threads are kept, because starting a thread takes longer than comparing two small programs. */
const sharedPool = createPool(2);

/**
 * Yields the function summaries of `inventory`. Reading takes most of a comparison's time, so each side is read in a
 * separate thread.
 */
export async function* readSummaries(
  settings: StoreSettings,
  inventory: { blake3: string; function_count: number },
): AsyncGenerator<FunctionSummary> {
  await using cleanup = new AsyncDisposableStack();
  const isLarge = inventory.function_count > MAX_SHARED_POOL_FUNCTIONS;
  const pool = isLarge ? cleanup.adopt(createPool(1), (dedicated) => dedicated.destroy()) : sharedPool;
  const { port1: receiver, port2: port } = new MessageChannel();
  cleanup.defer(() => receiver.close());
  // Piscina derives the type of `transferList` from the wrong overload of `postMessage`.
  const threadErrorPromise = pool.run({ settings, blake3: inventory.blake3, port }, { transferList: [port] as never });
  // If the thread fails before it receives `port`, this ends the loop below. The error is thrown after it.
  threadErrorPromise.catch(() => receiver.close());
  for await (const [batch] of on(receiver, 'message', { close: ['close'] })) yield* unpackSummaries(batch);
  const error = await threadErrorPromise;
  if (error) throw deserializeError(error);
}
