import { copyFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type CheckpointKey,
  type GhidraEngine,
  getAnalysisProfile,
  hasGaps,
  OUTPUT_FILES,
  RECEIPT_FILE,
  restoreCheckpoint,
  type Segment,
  saveCheckpoint,
  type Toolchain,
} from '@firmstack/ghidra';
import { getErrorCode, getErrorMessage } from '@firmstack/model';
import type { Task } from '@firmstack/queue';
import { createScratchExceededError, withDiskQuota } from '@firmstack/runtime/disk-quota';
import { getAllocatedBytes } from '@firmstack/runtime/disk-usage';
import type { ConsumerContext } from '../../context.ts';
import type { AnalysisRecord } from '../analyses.ts';
import { findCheckpoint, recordCheckpoint } from './checkpoints.ts';
import { getAnalysisLimits } from './limits.ts';
import { type ImageSegment, resolveRawImage } from './raw-image.ts';

export interface AnalysisContext extends ConsumerContext {
  toolchain: Toolchain;
  engine: GhidraEngine;
}

/** The receipt of the original Ghidra run, which is added to an output that was restored from a checkpoint. */
const SOURCE_RECEIPT_FILE = 'source-receipt.json';

/** A verified output in the task's scratch directory. */
export interface ExportedFiles {
  dir: string;
  paths: readonly string[];
}

const getOutputDir = (task: Task) => join(task.scratchDir, 'output');
const formatCheckpointKey = ({ inputHash, profileId }: CheckpointKey) => `${inputHash} ${profileId}`;

/** Returns `undefined` unless a checkpoint of `key` exists and passes verification. */
export async function exportFromCheckpoint(
  { archive, config, db, engine }: AnalysisContext,
  task: Task,
  key: CheckpointKey,
): Promise<ExportedFiles | undefined> {
  if (!config.checkpoint_dir) return undefined;
  const dir = getOutputDir(task);
  const manifest = await findCheckpoint(db, formatCheckpointKey(key));
  if (!(await restoreCheckpoint(config.checkpoint_dir, key, manifest, dir))) return undefined;
  task.reportProgress({ phase: 'verifying', done: 0, total: null });
  try {
    await engine.verify(dir, task.signal, getAnalysisLimits(config, (await archive.getBlobSize(key.inputHash)) ?? 0));
  } catch (error) {
    if (getErrorCode(error) !== 'output_invalid') throw error;
    await rm(dir, { recursive: true });
    return undefined;
  }
  await copyFile(join(dir, RECEIPT_FILE), join(dir, SOURCE_RECEIPT_FILE));
  task.log.info('restored from a checkpoint');
  return { dir, paths: [...OUTPUT_FILES, SOURCE_RECEIPT_FILE] };
}

/** Exports the program under the current profile, from a checkpoint if a valid one exists. */
export async function exportProgram(
  context: AnalysisContext,
  task: Task,
  analysis: AnalysisRecord,
): Promise<ExportedFiles> {
  const { config, db, toolchain } = context;
  const key = { inputHash: analysis.program, profileId: getAnalysisProfile(toolchain, analysis.raw ?? undefined).id };
  const restoredFiles = await exportFromCheckpoint(context, task, key);
  if (restoredFiles) return restoredFiles;

  const dir = getOutputDir(task);
  const receipt = await runGhidra(context, task, analysis, dir);
  // An export with gaps gets no checkpoint, because a retry would restore it instead of running Ghidra again.
  if (config.checkpoint_dir && !hasGaps(receipt)) {
    await saveCheckpoint(config.checkpoint_dir, key, dir)
      .then((manifest) => recordCheckpoint(db, formatCheckpointKey(key), manifest))
      .catch((error) => task.log.warn({ error: getErrorMessage(error) }, 'the checkpoint was not saved'));
  }
  return { dir, paths: OUTPUT_FILES };
}

async function runGhidra(context: AnalysisContext, task: Task, analysis: AnalysisRecord, outputDir: string) {
  const { archive, config, db, engine } = context;
  const raw = analysis.raw ?? undefined;
  const blobs: ImageSegment[] = raw ? await resolveRawImage(db, analysis.program, raw) : [{ blake3: analysis.program }];
  const getInputFile = (index: number) => join(task.scratchDir, `input${index}`);
  // The quota covers the slot directory, which contains both Ghidra's temporary files and the task's scratch directory.
  const quota = {
    dir: join(task.scratchDir, '..'),
    limitBytes: task.scratchQuotaBytes,
    writerName: 'Ghidra',
    signal: task.signal,
  };
  return withDiskQuota(quota, async (signal) => {
    const segments: Segment[] = [];
    let [sizeBytes, diskBytes] = [0, 0];
    for (const { blake3, address } of blobs) {
      const file = getInputFile(segments.length);
      await archive.materialize(blake3, file, signal);
      const stats = await stat(file);
      sizeBytes += stats.size;
      diskBytes += getAllocatedBytes(stats);
      if (diskBytes > task.scratchQuotaBytes / 2)
        throw createScratchExceededError('The copy of the program', task.scratchQuotaBytes / 2);
      segments.push({ file, address });
    }
    const limits = getAnalysisLimits(config, sizeBytes);
    const input = raw ? { segments } : { programFile: getInputFile(0) };
    return engine.analyze({ ...input, outputDir, raw, limits, signal, onProgress: task.reportProgress });
  });
}
