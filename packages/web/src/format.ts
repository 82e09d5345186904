export const formatCount = (count: number) => count.toLocaleString('en');

/** Formats a count with its noun, such as "1 file" or "2 files". */
export const formatQuantity = (count: number, singular: string, plural = `${singular}s`) =>
  `${formatCount(count)} ${count === 1 ? singular : plural}`;

/** Converts an enum value to display text, such as `timed_out` to "timed out". */
export const formatEnumLabel = (value: string) => value.replaceAll('_', ' ');

export const capitalizeFirst = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const lowercaseFirst = (text: string) => text.charAt(0).toLowerCase() + text.slice(1);

export function formatDuration(durationMs: number): string {
  const seconds = Math.max(0, Math.round(durationMs / 1000));
  if (seconds < 90) return `${seconds} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${Math.round(seconds / 3600)} h`;
  return `${Math.round(seconds / 86_400)} days`;
}

export const formatReleaseName = ({ product, version }: { product: string | null; version: string | null }) =>
  [product, version].filter(Boolean).join(' ');

/** Formats the nonzero counts in the order of `keys`, such as "2 modified, 1 added". */
export const formatCounts = <Key extends string>(counts: Record<Key, number>, keys: readonly Key[]) =>
  keys
    .filter((key) => counts[key] > 0)
    .map((key) => `${formatCount(counts[key])} ${key}`)
    .join(', ');

/** Formats permission bits as four octal digits. */
export const formatMode = (mode: number) => mode.toString(8).padStart(4, '0');
