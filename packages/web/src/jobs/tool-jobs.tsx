import type { JobState } from '@firmstack/model/tasks';
import { usePagedList } from '../api/lists.ts';
import { ErrorAlert } from '../components/error-alert.tsx';
import { ShowMoreButton } from '../components/show-more-button.tsx';
import { JobTable } from './job-table.tsx';

/** Lists the jobs of the configured tools. Renders nothing if no job matches, as on a server without tools. */
export function ToolJobs({ states, filterText = '' }: { states: JobState[]; filterText: string | undefined }) {
  const query = usePagedList('listJobs', { state: states, limit: 50 });
  if (query.error) return <ErrorAlert error={query.error} onRetry={query.refetch} />;
  const jobs = (query.data ?? [])
    .filter(({ tool }) => tool.toLowerCase().includes(filterText.toLowerCase()))
    .sort((a, b) => Number(b.state === 'running') - Number(a.state === 'running'));
  if (jobs.length === 0 && !query.hasNextPage) return null;
  return (
    <div className="card">
      <JobTable jobs={jobs} />
      <ShowMoreButton query={query} />
    </div>
  );
}
