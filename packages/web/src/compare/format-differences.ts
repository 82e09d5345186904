import type { FileChange } from '@firmstack/api';
import { PACKAGING_DESCRIPTION } from '@firmstack/model/entries';
import { capitalizeFirst, formatEnumLabel, formatMode } from '../format.ts';

/** Summarizes how the two entries of a file change differ, such as "Different content, mode 0644 → 0755". */
export function formatDifferences({ change, differences, from, to }: FileChange): string {
  if (!from || !to) return '';
  const listedDifferences = differences.filter(
    (difference) => difference !== 'content' || !differences.includes('packaging'),
  );
  const descriptions = listedDifferences.map((difference) => {
    if (difference === 'mode') return `mode ${formatMode(from.mode ?? 0)} → ${formatMode(to.mode ?? 0)}`;
    if (difference === 'packaging') return PACKAGING_DESCRIPTION;
    if (difference === 'xattrs') return 'different extended attributes';
    return difference === 'owner'
      ? `owner ${from.uid}:${from.gid} → ${to.uid}:${to.gid}`
      : `different ${formatEnumLabel(difference)}`;
  });
  return capitalizeFirst([...(change === 'moved' ? [`from ${from.path}`] : []), ...descriptions].join(', '));
}
