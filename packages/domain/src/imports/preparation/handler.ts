import type { Task, TaskHandler } from '@firmstack/queue';
import { submitAutomaticJob } from '../../jobs/jobs.ts';
import { failPreparation, finishPreparation } from '../lifecycle.ts';
import { getImport } from '../records.ts';
import { findStage, isRetained } from '../stage-results.ts';
import type { Preparation, PreparationContext } from './context.ts';
import { extractAndRetain } from './extraction.ts';
import { decodeMedia } from './media.ts';
import { findPrograms } from './program-selection.ts';
import { finishIndexing, type StageTree, startIndexing } from './tree-indexing.ts';

export function createPreparationHandler(context: PreparationContext): TaskHandler {
  const { db, spool } = context;
  return {
    run: (task) => prepareImport(context, task),
    async fail(task, error) {
      await failPreparation(db, task, task.subject, error);
      const importRecord = await getImport(db, task.subject);
      await (isRetained(importRecord) ? spool.removeRetainedUpload(importRecord) : spool.moveToFailed(importRecord));
    },
  };
}

/** Every step is skipped or idempotent when it is repeated, so the task can be run again after a crash at any point. */
async function prepareImport(context: PreparationContext, task: Task): Promise<void> {
  const { db, config, spool } = context;
  const importRecord = await getImport(db, task.subject);
  const preparation = { ...context, task, importRecord };

  const tree = await loadOrRunStage(preparation, 'extract', () => extractAndRetain(preparation));
  await spool.removeRetainedUpload(importRecord);
  if (importRecord.options.media)
    await loadOrRunStage(preparation, 'media', () => decodeMedia(preparation, tree.entries));

  const programs = findPrograms(tree.entries, importRecord.options);
  const automaticTools = Object.entries(config.tools).filter(([, tool]) => tool.automatic && config.processing_enabled);
  await db.transaction().execute(async (trx) => {
    await finishPreparation(trx, task, importRecord.id, tree.snapshot, programs);
    for (const [tool, { lane }] of automaticTools) {
      await submitAutomaticJob(trx, { tool, input: tree.snapshot, import_id: importRecord.id }, lane);
    }
  });
}

/** Runs a stage unless its output is already stored, and indexes that output. */
async function loadOrRunStage(
  preparation: Preparation,
  stage: 'extract' | 'media',
  runStage: () => Promise<StageTree>,
) {
  const { archive } = preparation;
  const storedSnapshot = findStage(preparation.importRecord, stage)?.output;
  const tree = storedSnapshot
    ? startIndexing(preparation, {
        snapshot: storedSnapshot,
        entries: await Array.fromAsync(archive.readSnapshot(storedSnapshot)),
        derivations: [],
      })
    : await runStage();
  await finishIndexing(preparation, tree);
  return tree;
}
