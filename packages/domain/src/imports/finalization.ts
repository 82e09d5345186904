import { now, serializeProblem, type Transaction } from '@firmstack/database';
import type { Warning } from '@firmstack/model';
import { limitWarnings, saveStages } from './stage-results.ts';

/**
 * Sets the import's final state, unless one of its programs is still waiting. A failed analysis becomes a warning, so
 * that one invalid file does not fail a release. The import fails only if an analysis failed and none completed.
 */
export async function finalizeImport(trx: Transaction, id: string): Promise<void> {
  const programsQuery = trx.selectFrom('programs').where('import_id', '=', id);
  if (await programsQuery.select('id').where('state', '=', 'waiting').limit(1).executeTakeFirst()) return;

  const selectedPrograms = await programsQuery
    .leftJoin('analyses', 'analyses.id', 'analysis_id')
    .leftJoin('inventories', 'inventories.id', 'inventory_id')
    .select(['path', 'state', 'error', 'gap_count', 'analyzer_failures'])
    .where('state', '<>', 'skipped')
    .orderBy('programs.id')
    .execute();
  const warnings = selectedPrograms.flatMap(({ path, state, error, gap_count, analyzer_failures }): Warning[] => {
    if (error) return [{ ...error, path }];
    if (state !== 'completed') return [{ code: 'not_analysed', path, message: 'Its analysis was cancelled.' }];
    const message = `${gap_count} of its functions could not be decompiled. Retry runs it again.`;
    const analyzerWarnings = (analyzer_failures ?? []).map((failure) => ({
      code: 'analyzer_failed',
      path,
      message: `Ghidra's analyzer "${failure.analyzer}" crashed (${failure.error}), so functions or references may be missing. Retry runs it again.`,
    }));
    return [...analyzerWarnings, ...(gap_count ? [{ code: 'functions_missing', path, message }] : [])];
  });
  const failure = selectedPrograms.some(({ state }) => state === 'completed')
    ? null
    : selectedPrograms.find(({ error }) => error)?.error;

  if (selectedPrograms.length > 0 && !failure) {
    await saveStages(trx, id, [
      { name: 'analyze', output: null, has_gaps: warnings.length > 0, warnings: limitWarnings(warnings) },
      { name: 'index', output: null, has_gaps: false, warnings: [] },
    ]);
  }
  await trx
    .updateTable('imports')
    .set({
      state: failure ? 'failed' : 'completed',
      error: failure ? serializeProblem(failure) : null,
      changed_at: now,
    })
    .where('id', '=', id)
    .execute();
}
