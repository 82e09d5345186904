import type { FunctionCounts, FunctionPair } from '@firmstack/api';
import { Checkbox } from '@mantine/core';
import { useMemo } from 'react';
import { useComputedList } from '../api/computed-list.ts';
import { matchesFunctionFilter } from '../code/function-filter.ts';
import { FunctionName } from '../code/function-name.tsx';
import { EmptyState } from '../components/empty-state.tsx';
import { FilterInput } from '../components/filter-input.tsx';
import { LoadingIndicator } from '../components/loading-indicator.tsx';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { VirtualList } from '../components/virtual-list.tsx';
import { formatCounts, formatQuantity } from '../format.ts';
import { useQueryParams } from '../use-query-params.ts';
import { ChangeMarker } from './change-marker.tsx';
import { type AnalysisSides, FunctionDiff } from './function-diff.tsx';

const CHANGED_KINDS = ['modified', 'added', 'removed', 'unknown'] as const;
const FUNCTION_CHANGE_ORDER = [...CHANGED_KINDS, 'unchanged'] as const;

export const countChangedFunctions = (counts: FunctionCounts) =>
  CHANGED_KINDS.reduce((sum, change) => sum + counts[change], 0);

/**
 * Returns the value of the `fn` query parameter for a pair: the `to` address, or `-` and the `from` address if the
 * function was removed.
 */
const getPairKey = ({ from, to }: FunctionPair) => to?.address ?? `-${from?.address}`;

function useFunctionPairs({ from, to }: AnalysisSides) {
  const [{ fn: requestedKey, fq: filterText = '', unchanged: showUnchangedParam }] = useQueryParams();
  const changeFilter = showUnchangedParam === undefined ? [...CHANGED_KINDS] : undefined;
  const query = useComputedList('compareFunctions', { from: from.analysisId, to: to.analysisId, change: changeFilter });
  const items = query.data?.items;
  const pairs = useMemo(
    () =>
      (items ?? [])
        .filter((pair) => [pair.from, pair.to].some((side) => side && matchesFunctionFilter(side, filterText)))
        .sort((a, b) => FUNCTION_CHANGE_ORDER.indexOf(a.change) - FUNCTION_CHANGE_ORDER.indexOf(b.change)),
    [items, filterText],
  );
  return { query, pairs, selectedKey: requestedKey ?? (pairs[0] && getPairKey(pairs[0])) };
}

export function ChangedFunctions({ path, ...sides }: AnalysisSides & { path: string }) {
  const [{ unchanged: showUnchangedParam }, setQueryParams] = useQueryParams();
  const { query, pairs, selectedKey } = useFunctionPairs(sides);
  const counts = query.data?.counts;
  return (
    <>
      <div className="caption">
        <span className="wrap-anywhere">
          <b>Functions</b> {counts && formatCounts(counts, FUNCTION_CHANGE_ORDER)}
        </span>
      </div>
      <div className="toolbar">
        <FilterInput param="fq" placeholder="Filter functions" flex={1} miw={90} />
        <Checkbox
          label="Unchanged"
          checked={showUnchangedParam !== undefined}
          onChange={({ target }) => setQueryParams({ unchanged: target.checked ? '1' : null }, { replace: true })}
        />
      </div>
      <VirtualList
        label="Changed functions"
        items={pairs}
        selectedIndex={pairs.findIndex((pair) => getPairKey(pair) === selectedKey)}
        onSelect={(pair, options) => setQueryParams({ path, fn: getPairKey(pair) }, options)}
      >
        {({ from, to, change }) => {
          const summary = to ?? from;
          const sizeDeltaBytes = (to?.size ?? 0) - (from?.size ?? 0);
          return (
            <>
              <ChangeMarker change={change} />
              {summary && <FunctionName summary={summary} />}
              {sizeDeltaBytes !== 0 && (
                <span className="align-end text-dimmed text-small numeric">{`${sizeDeltaBytes > 0 ? '+' : '−'}${Math.abs(sizeDeltaBytes)} B`}</span>
              )}
            </>
          );
        }}
      </VirtualList>
    </>
  );
}

export function SelectedFunctionDiff(sides: AnalysisSides) {
  const { query, selectedKey } = useFunctionPairs(sides);
  if (selectedKey) {
    const addressParams = selectedKey.startsWith('-')
      ? { from_address: selectedKey.slice(1) }
      : { to_address: selectedKey };
    return <FunctionDiff key={selectedKey} {...sides} addressParams={addressParams} />;
  }
  return (
    <QueryBoundary query={query}>
      {({ counts }) => {
        if (!counts) return <LoadingIndicator>Comparing the functions</LoadingIndicator>;
        if (countChangedFunctions(counts) > 0) return <EmptyState title="No function matches" />;
        return (
          <EmptyState title="No function changed">
            {`The file differs, but ${formatQuantity(counts.unchanged, 'function is', 'functions are')} identical apart from addresses. The difference is in its data, its headers or its layout.`}
          </EmptyState>
        );
      }}
    </QueryBoundary>
  );
}
