import type { Import } from '@firmstack/api';
import { Button, Group, SegmentedControl, Switch, Title } from '@mantine/core';
import { usePagedList } from '../api/lists.ts';
import { useActivity, useServerInfo } from '../api/server-status.ts';
import { EmptyState } from '../components/empty-state.tsx';
import { FilterInput } from '../components/filter-input.tsx';
import { PageTitle } from '../components/page-title.tsx';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { ShowMoreButton } from '../components/show-more-button.tsx';
import { WarningNote } from '../components/warning-note.tsx';
import { capitalizeFirst } from '../format.ts';
import { ReleaseFilter } from '../releases/release-filter.tsx';
import { useQueryParams } from '../use-query-params.ts';
import { ImportTable } from './import-table.tsx';
import { LaneCards } from './lane-cards.tsx';
import { QUEUED_STATES, RUNNING_STATES, STATUS_FILTERS } from './state-groups.ts';
import { ToolJobs } from './tool-jobs.tsx';

const PAGE_SIZE = 50;

/** Returns 0 for a running import, 1 for a queued import and 2 for any other. */
const getSortRank = ({ state }: Import) =>
  RUNNING_STATES.imports.includes(state) ? 0 : QUEUED_STATES.imports.includes(state) ? 1 : 2;

export function JobsPage() {
  const [{ status: requestedStatus = '', product, version, q: filterText, compact: compactParam }, setQueryParams] =
    useQueryParams();
  const status = Object.hasOwn(STATUS_FILTERS, requestedStatus)
    ? (requestedStatus as keyof typeof STATUS_FILTERS)
    : 'active';
  const isCompact = compactParam !== undefined;
  const stateGroups = STATUS_FILTERS[status];
  const activity = useActivity().data;
  const listParams = { product, version, q: filterText, limit: PAGE_SIZE };
  const importsQuery = usePagedList('listImports', {
    ...listParams,
    state: stateGroups.flatMap((group) => group.imports),
  });
  // `listImports` returns the newest first, so with a long queue the running imports are not on the first page. Fetch
  // them separately.
  const runningImports = usePagedList('listImports', { ...listParams, state: RUNNING_STATES.imports }).data ?? [];
  const pinnedImports = importsQuery.hasNextPage && stateGroups.includes(RUNNING_STATES) ? runningImports : [];
  const isFiltered = Boolean(product || version || filterText);

  return (
    <div className="page">
      <PageTitle>Jobs</PageTitle>
      <Title>Jobs</Title>
      {activity && <LaneCards activity={activity} isCompact={isCompact} />}
      {useServerInfo().data?.processing_enabled === false && (
        <WarningNote>Tool jobs are paused, because processing_enabled is off. Imports still run.</WarningNote>
      )}
      <Group gap="sm">
        <SegmentedControl
          aria-label="Status"
          data={Object.keys(STATUS_FILTERS).map((value) => ({ value, label: capitalizeFirst(value) }))}
          value={status}
          onChange={(value) => setQueryParams({ status: value === 'active' ? null : value })}
        />
        <ReleaseFilter />
        <FilterInput placeholder="Filter by name" w={200} />
        <Switch
          label="Compact"
          className="align-end"
          checked={isCompact}
          onChange={() => setQueryParams({ compact: isCompact ? null : '1' }, { replace: true })}
        />
      </Group>
      <div className="card">
        <QueryBoundary query={importsQuery}>
          {(pagedImports) => {
            const imports = [
              ...new Map(
                [...pinnedImports, ...pagedImports].map((importRecord) => [importRecord.id, importRecord]),
              ).values(),
            ];
            if (imports.length > 0)
              return (
                <ImportTable imports={imports.sort((a, b) => getSortRank(a) - getSortRank(b))} isCompact={isCompact} />
              );
            return (
              <EmptyState
                title={status === 'active' && !isFiltered ? 'No import is running or queued' : 'No import matches'}
              >
                {status !== 'all' && (
                  <Button variant="default" onClick={() => setQueryParams({ status: 'all' })}>
                    Show history
                  </Button>
                )}
              </EmptyState>
            );
          }}
        </QueryBoundary>
        <ShowMoreButton query={importsQuery} />
      </div>
      {!product && !version && <ToolJobs states={stateGroups.flatMap((group) => group.jobs)} filterText={filterText} />}
    </div>
  );
}
