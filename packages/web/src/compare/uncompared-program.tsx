import type { ProgramChange } from '@firmstack/api';
import { Button, Group } from '@mantine/core';
import { invalidateRoutes } from '../api/live-updates.ts';
import { useApiMutation } from '../api/mutations.ts';
import { useApiQuery } from '../api/queries.ts';
import { useCanWrite } from '../api/server-status.ts';
import { EmptyState } from '../components/empty-state.tsx';
import { ErrorAlert } from '../components/error-alert.tsx';
import { LoadingIndicator } from '../components/loading-indicator.tsx';
import { PathTitle } from '../components/path-title.tsx';
import { StateBadge } from '../components/state-badge.tsx';
import { TextLink } from '../components/text-link.tsx';
import { ImportProgress } from '../imports/import-progress.tsx';
import { canQueueAnalysis, ProgramStateBadge } from '../imports/program-state.tsx';
import { getCodeUrl, getFilesUrl } from '../urls.ts';
import type { SideLabels } from './side-labels.ts';

type ProgramSide = NonNullable<ProgramChange['from']>;

/** Explains why a program has no function comparison, and offers to analyze it or to retry. */
export function UncomparedProgram({
  program,
  labels,
  onRetry,
}: {
  program: ProgramChange;
  labels: SideLabels;
  onRetry(): unknown;
}) {
  const { path, change, state, from, to, error } = program;
  const canWrite = useCanWrite();
  const analyzeMutation = useApiMutation('choosePrograms', 'Queued for analysis', () =>
    invalidateRoutes(['comparePrograms'], true),
  );
  const unanalyzedSides = [from, to].filter((side) => side !== null).filter(canQueueAnalysis);

  function queueAnalyses() {
    for (const side of unanalyzedSides) analyzeMutation.mutate({ id: side.import_id, paths: [side.path] });
  }

  return (
    <>
      <div className="toolbar">
        <PathTitle path={path} />
        <StateBadge state={change} />
      </div>
      <div className="two-columns">
        <SideState label={labels.from} side={from} />
        <SideState label={labels.to} side={to} />
      </div>
      {state === 'pending' && <LoadingIndicator>{formatPendingReason(program)}</LoadingIndicator>}
      {state === 'failed' && <ErrorAlert error={error?.message ?? 'The comparison failed.'} onRetry={onRetry} />}
      {state === 'incompatible' && (
        <ErrorAlert
          error={`The two sides were analyzed by different versions, and analyzing the older one again failed: ${error?.message}`}
          onRetry={onRetry}
        />
      )}
      {(state === 'unpaired' || state === 'not_analysed') && (
        <EmptyState
          title={
            state === 'unpaired'
              ? 'This program has no counterpart to compare with'
              : 'Its functions can be compared once both sides are analyzed'
          }
        >
          {canWrite && unanalyzedSides.length > 0 && (
            <Button loading={analyzeMutation.isPending} onClick={queueAnalyses}>
              {unanalyzedSides.length > 1 ? 'Analyze both' : 'Analyze it'}
            </Button>
          )}
        </EmptyState>
      )}
    </>
  );
}

function formatPendingReason({ upgrading, from, to }: ProgramChange): string {
  if (upgrading) return 'The two sides were analyzed by different versions, so the older one is being analyzed again.';
  if (from?.analysis_id && to?.analysis_id) return 'Comparing the functions';
  return 'Decompiling. The changed functions appear here when both sides are done.';
}

function SideState({ label, side }: { label: string; side: ProgramSide | null }) {
  const isAnalysisPending = side?.state === 'queued' || side?.state === 'analyzing';
  const importRecord = useApiQuery('getImport', { id: side?.import_id ?? '' }, { enabled: isAnalysisPending }).data;
  return (
    <div className="toolbar">
      <b className="wrap-anywhere">{label}</b>
      {side ? (
        <Group gap="sm">
          <ProgramStateBadge program={side} />
          <TextLink to={getFilesUrl(side.import_id, side.path)}>Open in Files</TextLink>
          {side.analysis_id && <TextLink to={getCodeUrl(side.analysis_id)}>Open the code</TextLink>}
          {isAnalysisPending && importRecord && <ImportProgress importRecord={importRecord} isCompact />}
        </Group>
      ) : (
        <span className="text-dimmed">No such program was seen</span>
      )}
    </div>
  );
}
