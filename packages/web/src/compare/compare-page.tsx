import type { Release } from '@firmstack/api';
import type { Side } from '@firmstack/model/comparisons';
import { ActionIcon, Select } from '@mantine/core';
import { ArrowLeftRight } from 'lucide-react';
import { Navigate } from 'react-router';
import { useComputedList } from '../api/computed-list.ts';
import { useApiQuery } from '../api/queries.ts';
import { EmptyState } from '../components/empty-state.tsx';
import { LoadingIndicator } from '../components/loading-indicator.tsx';
import { PageTitle } from '../components/page-title.tsx';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { TextLink } from '../components/text-link.tsx';
import { WarningNote } from '../components/warning-note.tsx';
import { formatCounts, formatQuantity, formatReleaseName } from '../format.ts';
import { findPreviousRelease, useImportsWithoutRelease, useReleases } from '../releases/use-releases.ts';
import { getCompareUrl, getImportUrl, type QueryParams } from '../urls.ts';
import { useQueryParams } from '../use-query-params.ts';
import { ChangeBrowser, FILE_CHANGE_ORDER } from './change-browser.tsx';
import type { SideLabels } from './side-labels.ts';

export function ComparePage() {
  const [{ from, to }, setQueryParams] = useQueryParams();
  const query = useReleases();
  const releases = query.data ?? [];
  const importsWithoutRelease = useImportsWithoutRelease();
  const labels = { from: useSideLabel(from), to: useSideLabel(to) };

  const getLastUploadTimeMs = ({ imports }: Release) =>
    Math.max(...imports.map(({ created_at }) => Date.parse(created_at)));
  if (!from && !to) {
    for (const release of releases.toSorted((a, b) => getLastUploadTimeMs(b) - getLastUploadTimeMs(a))) {
      const previousRelease = findPreviousRelease(releases, release);
      if (previousRelease) return <Navigate replace to={getCompareUrl(previousRelease.id, release.id)} />;
    }
  }

  const labelsById = new Map([
    ...releases.toReversed().map((release) => [release.id, formatReleaseName(release)] as const),
    ...importsWithoutRelease.map(({ id, name }) => [id, name] as const),
  ]);
  if (from) labelsById.set(from, labels.from);
  if (to) labelsById.set(to, labels.to);
  const selectSides = (sides: QueryParams) => setQueryParams({ ...sides, path: null, fn: null });
  const renderSideSelect = (side: Side, label: string, value: string | undefined) => (
    <Select
      aria-label={label}
      placeholder={label}
      w={230}
      searchable
      allowDeselect={false}
      limit={200}
      nothingFoundMessage="No release or import"
      data={[...labelsById].map(([value, label]) => ({ value, label }))}
      value={value ?? null}
      onChange={(selectedId) => selectSides({ [side]: selectedId })}
    />
  );

  const sideSelects = (
    <>
      <PageTitle>{from && to ? `${labels.from} → ${labels.to}` : 'Compare'}</PageTitle>
      {renderSideSelect('from', 'Older release', from)}
      <ActionIcon
        variant="subtle"
        color="gray"
        aria-label="Swap the sides"
        title="Swap the sides"
        onClick={() => selectSides({ from: to, to: from })}
      >
        <ArrowLeftRight size={15} />
      </ActionIcon>
      {renderSideSelect('to', 'Newer release', to)}
    </>
  );

  return (
    <div className="pane">
      <div className="toolbar">
        {sideSelects}
        {from && to && <FileTotals from={from} to={to} />}
      </div>
      {from && to ? (
        <Comparison key={`${from} ${to}`} from={from} to={to} labels={labels} />
      ) : (
        <QueryBoundary query={query}>
          {() =>
            labelsById.size < 2 ? (
              <EmptyState title="There is nothing to compare yet">
                Upload two releases, and this view shows what changed between them.
              </EmptyState>
            ) : (
              <EmptyState title="Choose two releases or imports above" />
            )
          }
        </QueryBoundary>
      )}
    </div>
  );
}

/** Returns the display name of `sideId`, which is `product@version` or an import id. */
function useSideLabel(sideId = ''): string {
  const release = useReleases().data?.find(({ id }) => id === sideId);
  const isImportId = sideId !== '' && !sideId.includes('@');
  const importRecord = useApiQuery('getImport', { id: sideId }, { enabled: isImportId }).data;
  return release ? formatReleaseName(release) : (importRecord?.name ?? sideId);
}

const useProgramChanges = (sides: { from: string; to: string }) =>
  useComputedList('comparePrograms', sides, ({ items }) => items.some(({ state }) => state === 'pending'));

function FileTotals(sides: { from: string; to: string }) {
  const counts = useProgramChanges(sides).data?.counts;
  if (!counts) return null;
  return (
    <span className="text-dimmed">
      Files: {formatCounts(counts, [...FILE_CHANGE_ORDER, 'unchanged']) || 'none'}
      {counts.not_analysed > 0 && (
        <span className="text-warning">
          {' '}
          · {formatQuantity(counts.not_analysed, 'changed program')} not analyzed yet
        </span>
      )}
    </span>
  );
}

function Comparison({ from, to, labels }: { from: string; to: string; labels: SideLabels }) {
  const query = useProgramChanges({ from, to });
  return (
    <QueryBoundary query={query}>
      {({ counts, warnings, items }) =>
        counts ? (
          <>
            {warnings.map(({ import_id, message }) => (
              <WarningNote key={import_id}>
                {message} <TextLink to={getImportUrl(import_id)}>Open the import</TextLink>
              </WarningNote>
            ))}
            <ChangeBrowser
              from={from}
              to={to}
              labels={labels}
              programs={items}
              counts={counts}
              onRetry={query.refetch}
            />
          </>
        ) : (
          <LoadingIndicator>
            Extracting and comparing the files. <TextLink to="/jobs">See the progress</TextLink>
          </LoadingIndicator>
        )
      }
    </QueryBoundary>
  );
}
