import { mkdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { ExtractionResult, ExtractRequest } from '@firmstack/extract';
import { type Content, type Entry, EXTRACTOR_VERSION, FirmstackError, toFirmstackError } from '@firmstack/model';
import { withDiskQuota } from '@firmstack/runtime/disk-quota';
import { getAllocatedBytes } from '@firmstack/runtime/disk-usage';
import { withArchiveWriter } from '../../context.ts';
import { isRetained, limitWarnings, type StageResult } from '../stage-results.ts';
import { commitStages, type Preparation } from './context.ts';
import { listUnmatchedGlobWarnings } from './program-selection.ts';
import { SubtreeCache } from './subtree-cache.ts';
import { type StageTree, startIndexing } from './tree-indexing.ts';

const DERIVATION_TOOL = `extract ${EXTRACTOR_VERSION}`;

/**
 * Runs the `extract` and `retain` stages. Extraction runs first, while the original is still in the spool, so that the
 * archive can store the original as references to the extracted files instead of storing all its bytes and replacing
 * them later. If extraction fails permanently, the original is retained anyway. `validateEntries` may throw to
 * discard the tree before it is committed.
 */
export async function extractAndRetain(
  preparation: Preparation,
  validateEntries?: (entries: Entry[]) => Promise<void>,
): Promise<StageTree> {
  const { archive, importRecord, task } = preparation;
  const dir = join(task.scratchDir, 'extract');
  const { file, remainingQuotaBytes } = await prepareOriginalFile(preparation, dir);
  const { blake3, size } = importRecord;
  const original: Content = {
    blake3,
    size,
    extents: size > 0 ? [{ offset: 0, length: size, file, fileOffset: 0 }] : [],
  };
  const retainStage: StageResult = { name: 'retain', output: blake3, has_gaps: false, warnings: [] };

  const tree = await withArchiveWriter(archive, task, async (writer) => {
    const extractionResult = await extractOrReuseTree(preparation, original, {
      file,
      scratchDir: join(dir, 'parser'),
      limitBytes: remainingQuotaBytes,
      onLeaves: (contents) => writer.addInBackground(contents),
    }).catch(async (error) => {
      const { kind, code } = toFirmstackError(error);
      if (!task.signal.aborted && kind === 'permanent' && !(code === 'scratch_exceeded' && task.canIncreaseQuota)) {
        await writer.abort();
        await writer.addContents([original]);
        await commitStages(preparation, writer, [retainStage]);
      }
      throw error;
    });
    const { entries, contents, containers } = extractionResult;
    for (const { path, stack } of extractionResult.internalErrors)
      task.log.error({ path, stack }, 'a format reader failed');
    await validateEntries?.(entries);
    const snapshot = await writer.addSnapshot(entries);
    const derivations = containers.flatMap(({ blake3, path, complete }) =>
      complete ? { blake3, path, tool: DERIVATION_TOOL } : [],
    );
    const indexingTree = startIndexing(preparation, { snapshot, entries, derivations });
    await writer.addContents(contents);
    const warnings = limitWarnings([
      ...listUnmatchedGlobWarnings(entries, importRecord.options),
      ...extractionResult.warnings,
    ]);
    const has_gaps = entries.some(({ status }) => status !== 'ok');
    await commitStages(preparation, writer, [
      retainStage,
      { name: 'extract', output: snapshot, version: EXTRACTOR_VERSION, has_gaps, warnings },
    ]);
    return indexingTree;
  });
  await rm(dir, { recursive: true, force: true });
  return tree;
}

async function extractOrReuseTree(
  preparation: Preparation,
  original: Content,
  request: Pick<ExtractRequest, 'file' | 'scratchDir' | 'limitBytes' | 'onLeaves'>,
): Promise<ExtractionResult> {
  const { extractor, luksKeys, task } = preparation;
  const { blake3, size } = original;
  const cache = new SubtreeCache(preparation, DERIVATION_TOOL);
  if (await cache.loadIfReusable(blake3)) {
    const containers = [{ path: '', blake3, complete: true, reused: true }];
    return { entries: cache.getTree(blake3), contents: [original], warnings: [], containers, internalErrors: [] };
  }
  const reportProgress = ({ done }: { done: number }) =>
    task.reportProgress({ phase: 'extracting', done, total: null });
  reportProgress({ done: 0 });
  const extractionResult = await extractor.extract({
    ...request,
    blake3,
    size,
    luksKeys,
    cpuCount: task.cpuCount,
    signal: task.signal,
    onProgress: reportProgress,
    isAlreadyExtracted: (hash) => cache.loadIfReusable(hash),
  });
  const skippedPaths = new Set(extractionResult.containers.flatMap(({ reused, path }) => (reused ? path : [])));
  return { ...extractionResult, entries: cache.expandContainers(extractionResult.entries, skippedPaths) };
}

/**
 * Returns the path of the original and the remaining scratch quota. A retained original is copied from the archive to
 * `dir`, which counts against the quota.
 */
async function prepareOriginalFile(
  preparation: Preparation,
  dir: string,
): Promise<{ file: string; remainingQuotaBytes: number }> {
  const { archive, importRecord, spool, task } = preparation;
  // Once it is retained, the upload may be removed from the spool at any moment.
  if (!isRetained(importRecord)) {
    const file = spool.findFile(importRecord);
    if (file) return { file, remainingQuotaBytes: task.scratchQuotaBytes };
    throw new FirmstackError('upload_missing', 'The upload is in neither spool_dir nor failed_dir. Upload it again.');
  }
  const file = join(dir, 'original');
  const limitBytes = task.scratchQuotaBytes / 2;
  task.reportProgress({ phase: 'materialising', done: 0, total: 1 });
  await mkdir(dir);
  await withDiskQuota({ dir, limitBytes, writerName: 'The copy of the original', signal: task.signal }, (signal) =>
    archive.materialize(importRecord.blake3, file, signal),
  );
  return { file, remainingQuotaBytes: task.scratchQuotaBytes - getAllocatedBytes(await stat(file)) };
}
