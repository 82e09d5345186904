import { getAnalysisProfile } from '@firmstack/ghidra';
import type { Progress } from '@firmstack/model';
import { assertOwner, type Task, type TaskHandler } from '@firmstack/queue';
import { withArchiveWriter } from '../../context.ts';
import type { SavedAnalysis } from '../../maintenance/rebuild/restoration.ts';
import { captureFiles } from '../../snapshots/capture.ts';
import { type AnalysisRecord, getAnalysis, recordAnalysisOutput } from '../analyses.ts';
import { indexAnalysisOutput } from '../output-indexing.ts';
import { adoptProfile, finishAnalysis } from '../subscriptions.ts';
import { type AnalysisContext, type ExportedFiles, exportFromCheckpoint, exportProgram } from './export.ts';

export function createAnalysisHandler(context: AnalysisContext): TaskHandler {
  return {
    run: (task) => runAnalysis(context, addFunctionCountsToProgress(task)),
    fail: (task, error) => finishAnalysis(context.db, task, task.subject, { error }),
  };
}

/** Adds the count of decompiled functions to every later report, so that an import's progress never decreases. */
function addFunctionCountsToProgress(task: Task): Task {
  let functionCounts: Progress['functions'];
  const reportProgress = (progress: Progress) => {
    if (progress.phase === 'decompiling') functionCounts = { done: progress.done, total: progress.total ?? 0 };
    else if (functionCounts) functionCounts = { done: functionCounts.total, total: functionCounts.total };
    task.reportProgress({ ...progress, functions: functionCounts });
  };
  return { ...task, reportProgress };
}

async function runAnalysis(context: AnalysisContext, task: Task): Promise<void> {
  const analysis = await getAnalysis(context.db, task.subject);
  // An archived output is indexed under the profile that produced it, even if that is not the current profile.
  const output = analysis.saved_output ?? (await exportAndArchiveOutput(context, task, analysis));
  if (output === undefined) return;
  await finishAnalysis(context.db, task, analysis.id, {
    inventoryId: await indexAnalysisOutput(context, task, output),
  });
}

/** Returns the output's snapshot, or `undefined` if the task ended because another analysis has the current profile. */
async function exportAndArchiveOutput(
  context: AnalysisContext,
  task: Task,
  analysis: AnalysisRecord,
): Promise<string | undefined> {
  const { db, toolchain } = context;
  const profile = getAnalysisProfile(toolchain).id;
  if (analysis.profile !== profile) {
    // The checkpoint key of a raw image includes its settings, so it cannot be derived from `analysis.profile`.
    const key = { inputHash: analysis.program, profileId: analysis.profile };
    const restoredFiles = analysis.raw ? undefined : await exportFromCheckpoint(context, task, key);
    if (restoredFiles) return archiveOutput(context, task, analysis, restoredFiles);
    if (!(await adoptProfile(db, task, analysis.id, profile))) return undefined;
  }
  return archiveOutput(context, task, { ...analysis, profile }, await exportProgram(context, task, analysis));
}

function archiveOutput(context: AnalysisContext, task: Task, analysis: AnalysisRecord, { dir, paths }: ExportedFiles) {
  return withArchiveWriter(context.archive, task, async (writer) => {
    const output = await writer.addSnapshot(await captureFiles(writer, dir, paths));
    const { id, program, profile, raw } = analysis;
    // During a retry of a result with gaps, the root also references the previous output, which the API still serves.
    const snapshots = [...new Set([output, analysis.output ?? output])];
    const record: SavedAnalysis = { id, program, profile, raw, saved_output: output };
    await writer.commit({ kind: 'analysis', id, blobs: [], snapshots, record }, async (trx) => {
      await recordAnalysisOutput(trx, id, output);
      await assertOwner(trx, task);
    });
    return output;
  });
}
