import type { Activity, Task } from '@firmstack/api';
import { LANES } from '@firmstack/model/tasks';
import { Group, Progress, SimpleGrid, Stack } from '@mantine/core';
import { TextLink } from '../components/text-link.tsx';
import { ElapsedTime } from '../components/time.tsx';
import { capitalizeFirst, formatCount, formatEnumLabel, formatQuantity, lowercaseFirst } from '../format.ts';
import { getImportUrl, getJobUrl } from '../urls.ts';
import { TaskProgress } from './task-progress.tsx';
import { formatLaneLimit, formatWaitReason } from './wait-reasons.ts';

/** Shows one card per lane, with its slot usage, its running tasks and the wait reasons of its queued tasks. */
export function LaneCards({ activity, isCompact }: { activity: Activity; isCompact: boolean }) {
  return (
    <SimpleGrid cols={{ base: 1, sm: 3 }} spacing="sm">
      {LANES.map((lane) => {
        const { slots, occupied, queued, limited_by } = activity.execution[lane];
        const tasks = isCompact ? [] : activity.tasks.filter((task) => task.lane === lane);
        const waitReasons = new Set(
          tasks.flatMap((task) => (task.state === 'queued' ? formatWaitReason(task.waiting_for) : [])),
        );
        // A running consumer reports zero slots while the archive's disk is full.
        const noSlotsLabel = limited_by ? 'Paused' : 'No consumer is running';
        return (
          <Stack
            key={lane}
            component="section"
            aria-label={`${capitalizeFirst(lane)} slots`}
            className="card"
            p="sm"
            gap={8}
          >
            <Group justify="space-between" gap={4}>
              <b>{capitalizeFirst(lane)}</b>
              <span className={slots > 0 ? 'numeric text-dimmed' : 'text-warning'}>
                {slots > 0 ? `${occupied} of ${formatQuantity(slots, 'slot')} busy` : noSlotsLabel}
                {queued > 0 && `, ${formatCount(queued)} queued`}
              </span>
            </Group>
            <Progress aria-label="Busy slots" size={4} value={slots > 0 ? (100 * occupied) / slots : 0} />
            {limited_by && (
              <span className={slots > 0 ? undefined : 'text-warning'}>{formatLaneLimit(limited_by)}</span>
            )}
            {tasks.map((task) => task.state === 'running' && <RunningTask key={task.id} task={task} />)}
            {[...waitReasons].map((waitReason) => (
              <span key={waitReason} className="text-dimmed">
                Queued: {lowercaseFirst(waitReason)}
              </span>
            ))}
          </Stack>
        );
      })}
    </SimpleGrid>
  );
}

function RunningTask({ task }: { task: Task }) {
  const name = task.name || capitalizeFirst(formatEnumLabel(task.kind));
  const detailUrl = task.kind === 'job' ? getJobUrl(task.id) : task.import_id && getImportUrl(task.import_id);
  return (
    <div>
      <Group justify="space-between" wrap="nowrap" gap="xs">
        <span className="truncate" title={name}>
          {detailUrl ? (
            <TextLink mono to={detailUrl}>
              {name}
            </TextLink>
          ) : (
            name
          )}
        </span>
        <span className="numeric text-dimmed" title={task.host ? `On ${task.host}` : undefined}>
          {task.attempt > 1 && `attempt ${task.attempt}, `}
          <ElapsedTime since={task.since} />
        </span>
      </Group>
      {task.progress && <TaskProgress progress={task.progress} isCompact />}
    </div>
  );
}
