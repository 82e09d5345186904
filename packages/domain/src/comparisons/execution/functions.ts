import { compareFunctions, type FunctionSummary, getSignature } from '@firmstack/compare';
import type { Comparison } from '../comparisons.ts';
import { finishFunctionComparison, getInventoryBlob } from '../function-pairs.ts';
import { findUnsyncedInventory, finishSyncTask, saveSignatures } from '../signatures.ts';
import type { ComparisonContext } from './stores.ts';
import { readSummaries } from './summaries/read.ts';

const FUNCTIONS_PER_PROGRESS_REPORT = 2000;

/** Returns a function that reads an inventory's summaries. Progress is summed over all of its calls. */
function createInventoryReader({ settings, reportProgress }: ComparisonContext, phase: string, total: number) {
  let done = 0;
  return async function* (inventory: { blake3: string; function_count: number }): AsyncGenerator<FunctionSummary> {
    for await (const summary of readSummaries(settings, inventory)) {
      if (done++ % FUNCTIONS_PER_PROGRESS_REPORT === 0) reportProgress({ phase, done, total });
      yield summary;
    }
  };
}

export async function compareInventories(context: ComparisonContext, comparison: Comparison): Promise<void> {
  const from = await getInventoryBlob(context.db, comparison.from_inventory);
  const to = await getInventoryBlob(context.db, comparison.to_inventory);
  const readInventory = createInventoryReader(context, 'comparing', from.function_count + to.function_count);
  const pairs = await compareFunctions(readInventory(from), readInventory(to));
  await finishFunctionComparison(context.db, context.claim, comparison, pairs);
}

/** Indexes the signatures of one inventory per task, so that a comparison with a higher priority can run in between. */
export async function indexNextInventorySignatures(context: ComparisonContext): Promise<void> {
  const { claim, db } = context;
  const inventory = await findUnsyncedInventory(db);
  if (inventory) {
    const signatures = [];
    try {
      for await (const summary of createInventoryReader(context, 'indexing', inventory.function_count)(inventory)) {
        const { exact, distinctive } = getSignature(summary);
        if (distinctive) signatures.push({ address: summary.address, exact });
      }
      await saveSignatures(db, claim, inventory.id, signatures);
    } catch (error) {
      // Ignore the error if the inventory was deleted and garbage-collected while it was being read.
      if ((await findUnsyncedInventory(db))?.id === inventory.id) throw error;
    }
  }
  await finishSyncTask(db, claim);
}
