import type { MessagePort } from 'node:worker_threads';
import type { FunctionSummary } from '@firmstack/compare';
import { summarizeFunction } from '@firmstack/compare';
import { readMatchableFunctions } from '@firmstack/ghidra';
import { type SerializedError, serializeError } from '@firmstack/model';
import { openStores, type StoreSettings } from '../stores.ts';
import { packSummaries } from './batch.ts';

const FUNCTIONS_PER_BATCH = 250;

export interface SummaryRequest {
  settings: StoreSettings;
  /** The inventory's hash. */
  blake3: string;
  /** Receives the batches, and is closed after the last. */
  port: MessagePort;
}

/**
 * Posts the summaries of an inventory to `port` from a worker thread. An error is returned in serialized form, because
 * a thrown error would lose its `code` between threads.
 */
export default async function sendSummaries({
  settings,
  blake3,
  port,
}: SummaryRequest): Promise<SerializedError | undefined> {
  try {
    const { archive } = await openStores(settings);
    const summaries: FunctionSummary[] = [];
    for await (const record of readMatchableFunctions(archive.read(blake3))) {
      summaries.push(summarizeFunction(record));
      if (summaries.length === FUNCTIONS_PER_BATCH) port.postMessage(packSummaries(summaries.splice(0)));
    }
    port.postMessage(packSummaries(summaries));
    return undefined;
  } catch (error) {
    return serializeError(error);
  } finally {
    port.close();
  }
}
