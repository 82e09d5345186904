import type { ArchiveWriter } from '@firmstack/archive';
import type { Extractor } from '@firmstack/extract';
import { assertOwner, type Task } from '@firmstack/queue';
import type { ConsumerContext } from '../../context.ts';
import type { Spool } from '../intake/spool.ts';
import type { ImportRecord, SavedImport } from '../records.ts';
import { isRetained, type StageResult, saveStages } from '../stage-results.ts';

export interface PreparationContext extends ConsumerContext {
  spool: Spool;
  extractor: Extractor;
  luksKeys: Buffer[];
}

/** One attempt at preparing one import. */
export interface Preparation extends PreparationContext {
  task: Task;
  importRecord: ImportRecord;
}

/**
 * Commits the writer's objects and saves `newStages` in one transaction, then updates `preparation.importRecord`. The
 * root keeps the snapshots of earlier runs.
 */
export async function commitStages(preparation: Preparation, writer: ArchiveWriter, newStages: StageResult[]) {
  const { archive, importRecord, task } = preparation;
  const { id, name, blake3, size, options, request_id, created_at } = importRecord;
  const previousRoot = isRetained(importRecord) ? await archive.findRoot('import', id) : undefined;
  const stages = [
    ...importRecord.stages.filter((stage) => !newStages.some(({ name }) => name === stage.name)),
    ...newStages,
  ];
  const outputs = stages.flatMap((stage) => (stage.name !== 'retain' && stage.output) || []);
  const snapshots = [...new Set([...(previousRoot?.snapshots ?? []), ...outputs])];
  const record: SavedImport = {
    id,
    name,
    blake3,
    size,
    options,
    request_id,
    created_at: created_at.toISOString(),
    stages,
  };
  await writer.commit({ kind: 'import', id, blobs: [blake3], snapshots, record }, async (trx) => {
    await saveStages(trx, id, newStages);
    await assertOwner(trx, task);
  });
  importRecord.stages = stages;
}
