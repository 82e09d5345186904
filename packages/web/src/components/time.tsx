import { useForceUpdate, useInterval } from '@mantine/hooks';
import { formatDuration } from '../format.ts';

/** Returns the milliseconds elapsed since the ISO timestamp `since`, and rerenders the caller every second. */
export function useElapsedMs(since: string): number {
  useInterval(useForceUpdate(), 1000, { autoInvoke: true });
  return Date.now() - Date.parse(since);
}

export function ElapsedTime({ since }: { since: string }) {
  return formatDuration(useElapsedMs(since));
}

export function Timestamp({ value }: { value: string }) {
  return (
    <time dateTime={value} title={value} className="numeric text-dimmed">
      {new Date(value).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
    </time>
  );
}
