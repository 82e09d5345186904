import type { Import } from '@firmstack/api';
import type { TimedProgress } from '@firmstack/domain/imports';
import type { Progress } from '@firmstack/model';

export function toProgressResponse({ phase, done, total, updatedAt }: TimedProgress): Import['progress'] {
  return { phase, done, total, updated_at: updatedAt.toISOString() };
}

export function toTaskProgressResponse(task: { progress: Progress | null; progress_at: Date | null }) {
  return task.progress && task.progress_at && toProgressResponse({ ...task.progress, updatedAt: task.progress_at });
}
