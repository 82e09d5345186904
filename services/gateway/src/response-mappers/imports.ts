import type { Import } from '@firmstack/api';
import {
  getImportError,
  getImportProgress,
  type ImportOverview,
  listImportWarnings,
  listStageStatuses,
} from '@firmstack/domain/imports';
import type { ImportState } from '@firmstack/model';
import { toProgressResponse } from './progress.ts';

const STATE_LABELS: Record<ImportState, string> = {
  queued: 'Queued',
  preparing: 'Preparing',
  waiting_for_analysis: 'Waiting for code analysis',
  analyzing: 'Analyzing code',
  completed: 'Completed',
  failed: 'Failed',
  cancelled: 'Cancelled',
};

export function toImportResponse(row: ImportOverview): Import {
  const { id, name, blake3, size, product, version, snapshot, tree, current_state: state } = row;
  const { functions, ...programs } = row.programs;
  return {
    id,
    name,
    blake3,
    size,
    product,
    version,
    partial: row.options.partial,
    state,
    label: STATE_LABELS[state],
    stages: listStageStatuses(row),
    progress: toProgressResponse(getImportProgress(row)),
    snapshot,
    tree,
    programs,
    warnings: listImportWarnings(row),
    error: getImportError(row),
    created_at: row.created_at.toISOString(),
  };
}
