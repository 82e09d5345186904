import type { Job } from '@firmstack/api';
import type { JobRecord } from '@firmstack/domain/jobs';
import { toTaskProgressResponse } from './progress.ts';

export function toJobResponse(row: JobRecord): Job {
  const { id, tool, input, import_id, priority, automatic, current_state: state, output, reused, error } = row;
  const created_at = row.created_at.toISOString();
  return {
    id,
    tool,
    input,
    import_id,
    priority,
    automatic,
    state,
    progress: toTaskProgressResponse(row),
    output,
    reused,
    error,
    created_at,
  };
}
