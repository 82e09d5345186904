import { Anchor, Badge, Group, Loader } from '@mantine/core';
import { Link } from 'react-router';
import { useActivity } from '../api/server-status.ts';
import { formatCount } from '../format.ts';
import { isTransferActive, useTransfers } from '../upload/transfers.ts';

/** Shows the counts of this tab's active uploads and of the server's running and queued tasks in the header. */
export function ActivitySummary() {
  const { data, isError } = useActivity();
  const uploadCount = useTransfers().filter(isTransferActive).length;
  if (isError) return <Badge color="red">Server unreachable</Badge>;
  const sumOverLanes = (key: 'occupied' | 'queued') =>
    Object.values(data?.execution ?? {}).reduce((sum, lane) => sum + lane[key], 0);
  const nonzeroCounts = Object.entries({
    uploading: uploadCount,
    running: sumOverLanes('occupied'),
    queued: sumOverLanes('queued'),
  }).filter(([, count]) => count > 0);
  if (nonzeroCounts.length === 0) return null;
  return (
    <Anchor component={Link} to={uploadCount > 0 ? '/upload' : '/jobs'} c="dimmed" className="numeric">
      <Group gap={6} wrap="nowrap">
        {uploadCount + sumOverLanes('occupied') > 0 && <Loader size={12} />}
        {nonzeroCounts.map(([label, count]) => `${formatCount(count)} ${label}`).join(', ')}
      </Group>
    </Anchor>
  );
}
