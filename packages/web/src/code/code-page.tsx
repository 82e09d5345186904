import type { Analysis, FunctionSummary } from '@firmstack/api';
import { getBaseName } from '@firmstack/model/paths';
import { Group, Title } from '@mantine/core';
import { useMemo } from 'react';
import { useParams } from 'react-router';
import { client } from '../api/client.ts';
import { useFullList } from '../api/lists.ts';
import { useApiQuery } from '../api/queries.ts';
import { DownloadButton } from '../components/download-button.tsx';
import { EmptyState } from '../components/empty-state.tsx';
import { FilterInput } from '../components/filter-input.tsx';
import { PageTitle } from '../components/page-title.tsx';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { ReleaseLinks } from '../components/release-links.tsx';
import { StateBadge } from '../components/state-badge.tsx';
import { VirtualList } from '../components/virtual-list.tsx';
import { formatCount, formatQuantity } from '../format.ts';
import { useQueryParams } from '../use-query-params.ts';
import { matchesFunctionFilter } from './function-filter.ts';
import { FunctionName } from './function-name.tsx';
import { FunctionView } from './function-view.tsx';
import { NamesMenu } from './names-menu.tsx';

const NO_FUNCTIONS: FunctionSummary[] = [];

export function CodePage() {
  const { id: analysisId = '' } = useParams();
  return (
    <div className="pane">
      <QueryBoundary query={useApiQuery('getAnalysis', { id: analysisId })}>
        {(analysis) => (
          <>
            <ProgramToolbar analysis={analysis} />
            <FunctionBrowser key={analysisId} analysisId={analysisId} />
          </>
        )}
      </QueryBoundary>
    </div>
  );
}

function ProgramToolbar({ analysis: { id, used_by, language, function_count, gap_count } }: { analysis: Analysis }) {
  const [location] = used_by;
  const name = location ? getBaseName(location.path) || location.import_name : 'Program';
  return (
    <div className="toolbar">
      <PageTitle>{name}</PageTitle>
      <Title className="mono truncate" fz={14} maw="30%" title={location?.path}>
        {name}
      </Title>
      <ReleaseLinks locations={used_by} />
      <span className="text-dimmed">
        {language} · {formatQuantity(function_count, 'function')}
      </span>
      {gap_count > 0 && <span className="text-warning">{formatCount(gap_count)} not decompiled</span>}
      <Group gap={6} className="align-end">
        <NamesMenu analysisId={id} />
        <DownloadButton href={client.buildUrl('getSource', { id })}>All C</DownloadButton>
        <DownloadButton href={client.buildUrl('getGzf', { id })}>Ghidra GZF</DownloadButton>
      </Group>
    </div>
  );
}

function FunctionBrowser({ analysisId }: { analysisId: string }) {
  const [{ at: requestedAddress, q: filterText = '' }, setQueryParams] = useQueryParams();
  const functionsQuery = useFullList('listFunctions', { id: analysisId });
  const functions = functionsQuery.data ?? NO_FUNCTIONS;
  const filteredFunctions = useMemo(
    () => (filterText ? functions.filter((summary) => matchesFunctionFilter(summary, filterText)) : functions),
    [functions, filterText],
  );
  const defaultFunction = useMemo(
    () =>
      ['main', 'entry'].map((name) => functions.find((summary) => summary.original_name === name)).find(Boolean) ??
      functions[0],
    [functions],
  );
  const selectedAddress = requestedAddress ?? defaultFunction?.address;
  return (
    <div className="split-view">
      <div className="pane">
        <div className="toolbar">
          <FilterInput placeholder="Filter by name or address" flex={1} />
        </div>
        <QueryBoundary query={functionsQuery}>
          {() =>
            filteredFunctions.length === 0 && !functionsQuery.isFetching ? (
              <EmptyState title={filterText ? 'No function matches' : 'Ghidra found no function'} />
            ) : (
              <VirtualList
                label="Functions"
                items={filteredFunctions}
                selectedIndex={filteredFunctions.findIndex((summary) => summary.address === selectedAddress)}
                onSelect={(summary, options) =>
                  setQueryParams({ at: summary.address, line: null, step: null }, options)
                }
              >
                {(summary) => (
                  <>
                    <FunctionName summary={summary} />
                    {summary.status !== 'ok' && <StateBadge state={summary.status} />}
                    <span className="align-end text-dimmed mono text-small">{summary.address}</span>
                  </>
                )}
              </VirtualList>
            )
          }
        </QueryBoundary>
      </div>
      <div className="pane">
        {selectedAddress && <FunctionView analysisId={analysisId} address={selectedAddress} functions={functions} />}
      </div>
    </div>
  );
}
