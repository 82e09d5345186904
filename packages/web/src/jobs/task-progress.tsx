import type { Import } from '@firmstack/api';
import { Progress } from '@mantine/core';
import { useElapsedMs } from '../components/time.tsx';
import { capitalizeFirst, formatCount, formatDuration, formatEnumLabel } from '../format.ts';
import { formatWaitReason, parseWaitReason } from './wait-reasons.ts';

/** After this long without a progress update, the elapsed time is shown in the warning color. */
const STALL_THRESHOLD_MS = 120_000;

/** Shows a running task's progress and the time since its last update, which reveals a stalled task. */
export function TaskProgress({
  progress,
  unit = '',
  isCompact,
}: {
  progress: Import['progress'];
  unit?: string;
  isCompact?: boolean | undefined;
}) {
  const { phase, done, total, updated_at } = progress;
  const timeSinceUpdateMs = useElapsedMs(updated_at);
  const waitReason = parseWaitReason(phase);
  // A waiting task keeps refreshing `updated_at`, so show the wait reason instead of the time since the last update.
  if (waitReason) return <div className="text-warning">{formatWaitReason(waitReason)}</div>;
  const countText = total
    ? `${formatCount(done)} of ${formatCount(total)} ${unit}`
    : done > 0 && `${formatCount(done)} ${unit}`;
  return (
    <div>
      <span className="numeric">
        {capitalizeFirst(formatEnumLabel(phase))} {countText}
      </span>{' '}
      <span className={timeSinceUpdateMs > STALL_THRESHOLD_MS ? 'numeric text-warning' : 'numeric text-dimmed'}>
        · last progress {formatDuration(timeSinceUpdateMs)} ago
      </span>
      {!isCompact && total ? (
        <Progress aria-label={formatEnumLabel(phase)} value={(100 * done) / total} size={4} mt={4} />
      ) : null}
    </div>
  );
}
