import type { Root } from '@firmstack/archive';
import { runGatewayTask, type Service, type TaskControl } from '@firmstack/queue';
import { requestAnalysisUpgrades } from '../../analyses/upgrades.ts';
import { restoreNames } from '../../annotations/name-records.ts';
import type { Stores } from '../../context.ts';
import type { SavedImport } from '../../imports/records.ts';
import { withExclusiveAccess } from '../exclusive-access.ts';
import { indexAnalysisOutputs, indexSnapshots } from '../reindexing.ts';
import { listInconsistentRoots, listUnindexedAnalysisRoots } from '../root-consistency.ts';
import { planAttachments } from './attachment-plan.ts';
import { attachAnalyses, listAnalyzedFiles, listArchivedAnalyses } from './attachments.ts';
import { restoreAnalysis, restoreImport, restoreJob, type SavedAnalysis, type SavedJob } from './restoration.ts';

/** An older profile may have disassembled files in these formats without decoding them. */
const ENCODED_FORMAT_PATTERN = /^(intel-hex|srec|zip|gzip|xz|zstd|bzip2|lz4|lz4-legacy|lzo|lzip|lzma|compress)$/;

function selectRecords<Saved>(roots: Root[], kind: Root['kind'], ids: Set<string>): Saved[] {
  return roots.filter((root) => root.kind === kind && ids.has(root.id)).map(({ record }) => record as Saved);
}

/**
 * Brings an empty or outdated catalog up to date with the archive, and returns the number of imports that it queued.
 * Rows change in one final transaction, so an interrupted rebuild can be run again.
 */
export function rebuildCatalog(context: Service & Stores): Promise<number> {
  return withExclusiveAccess(context, () =>
    runGatewayTask(context, 'archive_rebuild', (reportProgress) =>
      restoreRows(context, { signal: context.stopSignal, reportProgress }),
    ),
  );
}

async function restoreRows(stores: Stores, task: TaskControl): Promise<number> {
  const { archive, db } = stores;
  task.reportProgress({ phase: 'reading_packs', done: 0, total: null });
  const roots = await archive.rebuild();
  await indexSnapshots(stores, roots, task);
  const inconsistentIds = new Set((await listInconsistentRoots(db)).map(({ id }) => id));
  const imports = selectRecords<SavedImport>(roots, 'import', inconsistentIds);
  const analyses = selectRecords<SavedAnalysis>(roots, 'analysis', new Set(await listUnindexedAnalysisRoots(db)));
  const outputs = analyses.map(({ saved_output }) => saved_output);
  const inventoryIds = await indexAnalysisOutputs(stores, outputs, task);

  const encodedImageAnalysisIds = await db.transaction().execute(async (trx) => {
    const restoredIds = { importIds: new Set(imports.map(({ id }) => id)), analysisIds: new Set<string>() };
    for (const [index, analysis] of analyses.entries()) {
      if (await restoreAnalysis(trx, analysis, inventoryIds[index])) restoredIds.analysisIds.add(analysis.id);
    }
    for (const savedImport of imports.toSorted((a, b) => a.created_at.localeCompare(b.created_at))) {
      await restoreImport(trx, savedImport);
    }
    for (const job of selectRecords<SavedJob>(roots, 'job', inconsistentIds)) await restoreJob(trx, job);
    const files = imports.length + analyses.length > 0 ? await listAnalyzedFiles(trx) : [];
    const attachments = planAttachments(files, await listArchivedAnalyses(trx), restoredIds);
    await attachAnalyses(trx, attachments);
    await restoreNames(trx);
    const encodedImageHashes = new Set(
      files.flatMap(({ entry }) => (ENCODED_FORMAT_PATTERN.test(entry.format ?? '') ? entry.blake3 : [])),
    );
    return attachments.flatMap(({ analysis_id, blake3 }) => (encodedImageHashes.has(blake3) ? analysis_id : []));
  });
  await requestAnalysisUpgrades(db, encodedImageAnalysisIds);
  return imports.length;
}
