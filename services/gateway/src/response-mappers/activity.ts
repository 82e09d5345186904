import type { Activity, Task } from '@firmstack/api';
import type { getActivity } from '@firmstack/domain/monitoring';
import type { Lane } from '@firmstack/model';
import { toImportResponse } from './imports.ts';
import { toTaskProgressResponse } from './progress.ts';

type ActivityRecord = Awaited<ReturnType<typeof getActivity>>;

function toTaskResponse(task: ActivityRecord['tasks'][number]): Task {
  const { kind, subject: id, name, import_id, lane, attempt, host, last_error } = task;
  return {
    kind,
    id,
    name,
    import_id,
    lane,
    state: task.state === 'running' ? 'running' : 'queued',
    waiting_for: task.waitReason,
    attempt,
    host,
    progress: toTaskProgressResponse(task),
    last_error,
    since: task.changed_at.toISOString(),
  };
}

export function toActivityResponse({ lanes, imports, tasks }: ActivityRecord): Activity {
  function toOccupancy(lane: Lane) {
    const { slots = 0, occupied = 0, queued = 0, limited_by = null } = lanes.get(lane) ?? {};
    return { slots, occupied, queued, limited_by };
  }
  return {
    execution: {
      preparation: toOccupancy('preparation'),
      analysis: toOccupancy('analysis'),
      comparison: toOccupancy('comparison'),
    },
    items: imports.map(toImportResponse),
    tasks: tasks.map(toTaskResponse),
  };
}
