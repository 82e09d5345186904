import type { CodeRow, FunctionPair, FunctionSummary } from '@firmstack/api';
import type { Side } from '@firmstack/model/comparisons';
import { Title } from '@mantine/core';
import { useMemo } from 'react';
import { POLL_INTERVAL_MS } from '../api/computed-list.ts';
import { useApiQuery } from '../api/queries.ts';
import { FunctionName } from '../code/function-name.tsx';
import { createFunctionScope } from '../code/function-scope.ts';
import { highlightC } from '../code/highlight.ts';
import { EmptyState } from '../components/empty-state.tsx';
import { LoadingIndicator } from '../components/loading-indicator.tsx';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { StateBadge } from '../components/state-badge.tsx';
import { TextLink } from '../components/text-link.tsx';
import { WarningNote } from '../components/warning-note.tsx';
import { capitalizeFirst, formatEnumLabel, formatQuantity } from '../format.ts';
import { getCodeUrl } from '../urls.ts';
import { type DiffSide, SideBySideDiff } from './side-by-side-diff.tsx';

interface AnalysisSide {
  analysisId: string;
  label: string;
}

export interface AnalysisSides {
  from: AnalysisSide;
  to: AnalysisSide;
}

export function FunctionDiff({
  from,
  to,
  addressParams,
}: AnalysisSides & { addressParams: { from_address?: string; to_address?: string } }) {
  const query = useApiQuery(
    'compareCode',
    { from: from.analysisId, to: to.analysisId, ...addressParams },
    { refetchInterval: ({ state }) => (state.data?.state === 'pending' && !state.error ? POLL_INTERVAL_MS : false) },
  );
  return (
    <QueryBoundary query={query}>
      {({ pair, rows, coarse }) =>
        pair ? (
          <>
            <PairHeader pair={pair} />
            {coarse && (
              <WarningNote>The diff timed out, so the lines are shown side by side without alignment.</WarningNote>
            )}
            {pair.change === 'modified' && rows.length > 0 && rows.every(({ change }) => change === 'same') && (
              <WarningNote>
                The decompiled C is identical on both sides. The difference is in the instructions or in the data that
                they use.
              </WarningNote>
            )}
            {rows.length > 0 ? (
              <CodeDiff from={from} to={to} pair={pair} rows={rows} />
            ) : (
              <EmptyState title="There is no C on either side" />
            )}
          </>
        ) : (
          <LoadingIndicator>Comparing the functions</LoadingIndicator>
        )
      }
    </QueryBoundary>
  );
}

function PairHeader({ pair: { from, to, change, detail, reason, confidence } }: { pair: FunctionPair }) {
  const summary = to ?? from;
  return (
    <div className="toolbar">
      <Title order={2} className="truncate" maw="50%">
        {summary && <FunctionName summary={summary} />}
      </Title>
      <StateBadge state={change} />
      {detail && (
        <span className={change === 'unknown' ? 'text-warning wrap-anywhere' : 'text-dimmed wrap-anywhere'}>
          {capitalizeFirst(detail)}
        </span>
      )}
      {from && to && (
        <span className="align-end text-dimmed" title="Confidence ranks the pairs. It is not a probability.">
          Paired by {formatEnumLabel(reason)}, confidence {confidence.toFixed(2)}
        </span>
      )}
    </div>
  );
}

function CodeDiff({ from, to, pair, rows }: AnalysisSides & { pair: FunctionPair; rows: CodeRow[] }) {
  return (
    <SideBySideDiff
      rows={rows}
      from={useDiffSide(rows, 'from', from.analysisId, pair.from)}
      to={useDiffSide(rows, 'to', to.analysisId, pair.to)}
      titles={[
        <SideTitle key="from" side={from} summary={pair.from} />,
        <SideTitle key="to" side={to} summary={pair.to} />,
      ]}
    />
  );
}

function useDiffSide(rows: CodeRow[], side: Side, analysisId: string, summary: FunctionSummary | null): DiffSide {
  const detail = useApiQuery(
    'getFunction',
    { id: analysisId, address: summary?.address ?? '' },
    { enabled: summary !== null },
  ).data;
  const lines = useMemo(() => highlightC(rows.flatMap((row) => row[side]?.text ?? []).join('\n')), [rows, side]);
  return useMemo(
    () => ({
      getTokens: ({ number }) => lines[number - 1] ?? [],
      scope: detail && createFunctionScope(analysisId, [detail, ...detail.callees]),
    }),
    [lines, detail, analysisId],
  );
}

function SideTitle({ side, summary }: { side: AnalysisSide; summary: FunctionSummary | null }) {
  return (
    <span className="truncate">
      <b>{side.label}</b> ·{' '}
      {summary ? (
        <>
          <TextLink mono to={getCodeUrl(side.analysisId, summary.address)} title="Open in its program">
            {summary.address}
          </TextLink>{' '}
          · {formatQuantity(summary.size, 'byte')}
          {summary.status !== 'ok' && (
            <span className="text-warning"> · no C: decompiling {formatEnumLabel(summary.status)}</span>
          )}
        </>
      ) : (
        'no counterpart'
      )}
    </span>
  );
}
