import { Button } from '@mantine/core';
import { GitCompareArrows } from 'lucide-react';
import { Link } from 'react-router';
import { getCompareUrl } from '../urls.ts';

/** A link to the comparison of `from` with `to`. */
export function CompareButton({
  from,
  to,
  fromLabel,
  isPrimary,
}: {
  from: string;
  to: string;
  fromLabel: string;
  isPrimary: boolean;
}) {
  return (
    <Button
      component={Link}
      to={getCompareUrl(from, to)}
      variant={isPrimary ? 'filled' : 'default'}
      maw={190}
      title={`Compare with ${fromLabel}`}
      leftSection={<GitCompareArrows size={14} />}
    >
      <span className="truncate">Compare with {fromLabel}</span>
    </Button>
  );
}
