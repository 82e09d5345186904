import { DATABASE_FILE, INVENTORY_FILE, RECEIPT_FILE, type Receipt, readInventoryWithOffsets } from '@firmstack/ghidra';
import { FirmstackError } from '@firmstack/model';
import type { TaskControl } from '@firmstack/queue';
import type { Stores } from '../context.ts';
import { type InventoryLine, indexInventory } from './functions.ts';

/** Indexes the functions of the archived snapshot `output`, and returns the inventory's id. */
export async function indexAnalysisOutput({ archive, db }: Stores, task: TaskControl, output: string) {
  const entries = await Array.fromAsync(archive.readSnapshot(output));
  function getFileHash(name: string): string {
    const hash = entries.find(({ path }) => path === name)?.blake3;
    if (!hash) throw new FirmstackError('output_invalid', `The archived analysis output ${output} has no ${name}.`);
    return hash;
  }
  const receipt: Receipt = JSON.parse((await archive.readToBuffer(getFileHash(RECEIPT_FILE))).toString());
  const total = receipt.functionCount;

  async function* readInventoryLines(): AsyncGenerator<InventoryLine> {
    let done = 0;
    for await (const line of readInventoryWithOffsets(archive.read(getFileHash(INVENTORY_FILE)))) {
      task.signal.throwIfAborted();
      task.reportProgress({ phase: 'indexing', done: done++, total });
      yield line;
    }
  }

  const inventory = {
    output,
    blake3: getFileHash(INVENTORY_FILE),
    gzf: getFileHash(DATABASE_FILE),
    language: receipt.language,
    function_count: total,
    gap_count: receipt.gaps.failed + receipt.gaps.timed_out,
    analyzer_failures: JSON.stringify(receipt.analyzerFailures ?? []),
  };
  return indexInventory(db, inventory, readInventoryLines());
}
