import type { Job } from '@firmstack/api';
import { Button, Table } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { client } from '../api/client.ts';
import { useApiMutation } from '../api/mutations.ts';
import { useActivity, useCanWrite } from '../api/server-status.ts';
import { StateBadge } from '../components/state-badge.tsx';
import { TextLink } from '../components/text-link.tsx';
import { Timestamp } from '../components/time.tsx';
import { getImportUrl, getJobUrl } from '../urls.ts';
import { StatusColumnHeaders } from './status-column-headers.tsx';
import { TaskProgress } from './task-progress.tsx';
import { formatWaitReason } from './wait-reasons.ts';

export function JobTable({ jobs }: { jobs: Job[] }) {
  return (
    <Table aria-label="Tool jobs">
      <Table.Thead>
        <Table.Tr>
          <Table.Th>Tool job</Table.Th>
          <Table.Th>Input</Table.Th>
          <StatusColumnHeaders />
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {jobs.map((job) => (
          <Table.Tr key={job.id}>
            <Table.Td>
              <TextLink mono to={getJobUrl(job.id)}>
                {job.tool}
              </TextLink>{' '}
              <Timestamp value={job.created_at} />
            </Table.Td>
            <Table.Td className="mono">
              {job.import_id ? <ImportLink id={job.import_id} /> : job.input.slice(0, 12)}
            </Table.Td>
            <Table.Td>
              <StateBadge state={job.state} />
            </Table.Td>
            <Table.Td>
              <JobProgress job={job} />
            </Table.Td>
            <Table.Td ta="right">
              <JobAction job={job} />
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

function ImportLink({ id }: { id: string }) {
  // An import's name never changes, so use a query key that live updates do not invalidate.
  const { data } = useQuery({ queryKey: ['importName', id], queryFn: () => client.call('getImport', { id }) });
  return <TextLink to={getImportUrl(id)}>{data?.name ?? 'Import'}</TextLink>;
}

function JobProgress({ job }: { job: Job }) {
  const task = useActivity().data?.tasks.find(({ id }) => id === job.id);
  return (
    <>
      {job.state === 'running' && job.progress && <TaskProgress progress={job.progress} />}
      {task?.state === 'queued' && <div className="text-dimmed">{formatWaitReason(task.waiting_for)}</div>}
      {job.reused && <div className="text-dimmed">An earlier run's output was reused</div>}
      {job.error && <div className="text-error wrap-anywhere">{job.error.message}</div>}
    </>
  );
}

function JobAction({ job: { id, state, tool } }: { job: Job }) {
  const cancelMutation = useApiMutation('cancelJob', `Cancelled ${tool}`);
  const retryMutation = useApiMutation('retryJob', `Queued ${tool} again`);
  if (!useCanWrite() || state === 'completed') return null;
  const [label, mutation] =
    state === 'queued' || state === 'running' ? ['Cancel', cancelMutation] : ['Retry', retryMutation];
  return (
    <Button variant="default" size="compact-xs" loading={mutation.isPending} onClick={() => mutation.mutate({ id })}>
      {label}
    </Button>
  );
}
