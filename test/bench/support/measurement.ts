import { readFileSync } from 'node:fs';

const CLOCK_TICKS_PER_SECOND = 100;

export const getElapsedSeconds = (startMs) => (performance.now() - startMs) / 1000;

/** Returns the value at `quantile`, which is between 0 and 1, without interpolation. */
export const getQuantile = (values, quantile) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * quantile))];

/** Returns the median of the property `field` of `runs`. */
export const getMedian = (runs, field) =>
  getQuantile(
    runs.map((run) => run[field]),
    0.5,
  );

/** Returns the user and system CPU time of a process, including that of the children that it has reaped. */
export function readCpuSeconds(pid) {
  const statFields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  // These are utime, stime, cutime and cstime.
  return statFields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / CLOCK_TICKS_PER_SECOND;
}
