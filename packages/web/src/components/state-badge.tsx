import { Badge } from '@mantine/core';
import { capitalizeFirst, formatEnumLabel } from '../format.ts';

const STATES_BY_COLOR = {
  green: ['completed', 'added'],
  indigo: ['running', 'preparing', 'analyzing', 'modified'],
  cyan: ['moved'],
  red: ['failed', 'removed', 'damaged', 'lost'],
  yellow: ['unknown', 'truncated', 'locked', 'unsupported', 'timed_out', 'interrupted'],
};

export const getStateColor = (state: string) =>
  Object.entries(STATES_BY_COLOR).find(([, states]) => states.includes(state))?.[0] ?? 'gray';

/** A badge for a state, status, outcome or change kind. A value has the same color in every view. */
export function StateBadge({ state, label }: { state: string; label?: string | undefined }) {
  return (
    <Badge color={getStateColor(state)} miw="max-content">
      {label ?? capitalizeFirst(formatEnumLabel(state))}
    </Badge>
  );
}
