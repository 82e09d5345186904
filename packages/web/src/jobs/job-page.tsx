import { getBaseName } from '@firmstack/model/paths';
import { formatSize } from '@firmstack/model/sizes';
import { Anchor, Title } from '@mantine/core';
import { useParams } from 'react-router';
import { client } from '../api/client.ts';
import { usePagedList } from '../api/lists.ts';
import { useApiQuery } from '../api/queries.ts';
import { PageTitle } from '../components/page-title.tsx';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { ShowMoreButton } from '../components/show-more-button.tsx';
import { AttemptList } from './attempt-list.tsx';
import { JobTable } from './job-table.tsx';

export function JobPage() {
  const { id = '' } = useParams();
  const attemptsQuery = useApiQuery('listJobAttempts', { id });
  return (
    <QueryBoundary query={useApiQuery('getJob', { id })}>
      {(job) => (
        <div className="page">
          <PageTitle>{job.tool}</PageTitle>
          <Title>{job.tool}</Title>
          <div className="card">
            <JobTable jobs={[job]} />
          </div>
          {job.output && <JobOutput id={id} />}
          <QueryBoundary query={attemptsQuery}>{({ items }) => <AttemptList attempts={items} />}</QueryBoundary>
        </div>
      )}
    </QueryBoundary>
  );
}

function JobOutput({ id }: { id: string }) {
  const query = usePagedList('listJobFiles', { id, limit: 200 });
  return (
    <section>
      <Title order={2} mb="xs">
        Output
      </Title>
      <QueryBoundary query={query}>
        {(entries) =>
          entries.map(
            ({ path, blake3, size }) =>
              blake3 && (
                <div key={path}>
                  <Anchor
                    className="mono"
                    href={client.buildUrl('getBlob', { blake3, name: getBaseName(path) })}
                    download
                  >
                    {path}
                  </Anchor>{' '}
                  <span className="text-dimmed">{formatSize(size)}</span>
                </div>
              ),
          )
        }
      </QueryBoundary>
      <ShowMoreButton query={query} />
    </section>
  );
}
