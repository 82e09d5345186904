import { isDeepStrictEqual } from 'node:util';
import { toProgram } from '../../analyses/programs.ts';
import type { AnalyzedFile, ArchivedAnalysis, Attachment } from './attachments.ts';

export interface RestoredIds {
  importIds: Set<string>;
  analysisIds: Set<string>;
}

/**
 * Assigns an analysis to each file. No root records which import selected which program, so this prefers attaching too
 * many analyses to too few: garbage collection deletes any that no program uses. Both lists are ordered newest first.
 */
export function planAttachments(
  files: AnalyzedFile[],
  analyses: ArchivedAnalysis[],
  restoredIds: RestoredIds,
): Attachment[] {
  const analysesByProgram = Map.groupBy(analyses, ({ program }) => program);
  return [...Map.groupBy(files, ({ entry }) => entry.blake3)].flatMap(([program, identicalFiles]) => {
    const assignments = assignAnalyses(identicalFiles, analysesByProgram.get(program) ?? [], restoredIds);
    return [...assignments].flatMap(([{ importId, entry, analysisId }, analysis]) => {
      const discoveredProgram = analysis.id !== analysisId && toProgram(entry, true, analysis.raw);
      return discoveredProgram ? { ...discoveredProgram, import_id: importId, analysis_id: analysis.id } : [];
    });
  });
}

/** `files` and `analyses` all have the same program hash. */
function assignAnalyses(files: AnalyzedFile[], analyses: ArchivedAnalysis[], restoredIds: RestoredIds) {
  const assignments = new Map<AnalyzedFile, ArchivedAnalysis>();
  const canLoad = (file: AnalyzedFile, { raw }: ArchivedAnalysis) => raw !== null || file.entry.program !== undefined;

  for (const file of files) {
    const matchesImportOptions = (analysis: ArchivedAnalysis) =>
      canLoad(file, analysis) && isDeepStrictEqual(analysis.raw, file.raw);
    const currentAnalysis = analyses.find(({ id }) => id === file.analysisId);
    const analysis =
      currentAnalysis ?? (restoredIds.importIds.has(file.importId) ? analyses.find(matchesImportOptions) : undefined);
    if (analysis) assignments.set(file, analysis);
  }

  // An analysis that is still unassigned was selected after its import, or has an older profile than the newest one.
  const countUses = (analysis: ArchivedAnalysis) =>
    [...assignments.values()].filter((assignedAnalysis) => assignedAnalysis === analysis).length;
  for (const analysis of analyses) {
    if (countUses(analysis) > 0) continue;
    const isRestored = restoredIds.analysisIds.has(analysis.id);
    const candidates = files.filter((file) => canLoad(file, analysis) && file.importedAtMs <= analysis.committedAtMs);
    const unassignedFiles = candidates.filter(
      (file) => !assignments.has(file) && file.raw === null && (isRestored || restoredIds.importIds.has(file.importId)),
    );
    const isReplaceable = (file: AnalyzedFile) => {
      const assignedAnalysis = assignments.get(file);
      return (
        !assignedAnalysis || assignedAnalysis.committedAtMs < analysis.committedAtMs || countUses(assignedAnalysis) > 1
      );
    };
    const targetFiles =
      unassignedFiles.length > 0 || !isRestored ? unassignedFiles : candidates.filter(isReplaceable).slice(0, 1);
    for (const file of targetFiles) assignments.set(file, analysis);
  }
  return assignments;
}
