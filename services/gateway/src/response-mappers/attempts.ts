import type { Attempt } from '@firmstack/api';
import type { listAttempts } from '@firmstack/domain/monitoring';

export function toAttemptPage(rows: Awaited<ReturnType<typeof listAttempts>>): { items: Attempt[]; next: null } {
  const items = rows.map((row) => ({
    ...row,
    started_at: row.started_at.toISOString(),
    finished_at: row.finished_at.toISOString(),
  }));
  return { items, next: null };
}
