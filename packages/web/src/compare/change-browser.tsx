import type { FileChange, FileCounts, ProgramChange } from '@firmstack/api';
import { type FileChangeKind, SIDES } from '@firmstack/model/comparisons';
import { Loader, Select } from '@mantine/core';
import { Cpu } from 'lucide-react';
import { useMemo } from 'react';
import { useFullList } from '../api/lists.ts';
import { EmptyState } from '../components/empty-state.tsx';
import { ErrorAlert } from '../components/error-alert.tsx';
import { FilterInput } from '../components/filter-input.tsx';
import { LoadingIndicator } from '../components/loading-indicator.tsx';
import { PathLabel } from '../components/path-label.tsx';
import { VirtualList } from '../components/virtual-list.tsx';
import { WarningNote } from '../components/warning-note.tsx';
import { getEntryIcon } from '../files/entry-label.tsx';
import { capitalizeFirst, formatQuantity } from '../format.ts';
import { useQueryParams } from '../use-query-params.ts';
import { ChangeMarker } from './change-marker.tsx';
import { ChangedFunctions, countChangedFunctions, SelectedFunctionDiff } from './changed-functions.tsx';
import { FieldChanges } from './field-changes.tsx';
import { FileDiff } from './file-diff.tsx';
import { formatDifferences } from './format-differences.ts';
import type { SideLabels } from './side-labels.ts';
import { UncomparedProgram } from './uncompared-program.tsx';

interface ChangeRow {
  path: string;
  change: FileChangeKind;
  file?: FileChange | undefined;
  program?: ProgramChange;
}

/** The order in which the filter menu and the totals list the kinds of file change. */
export const FILE_CHANGE_ORDER: FileChangeKind[] = ['modified', 'added', 'removed', 'moved', 'unknown'];

/** Row predicates, keyed by the value of the `only` query parameter. */
const ROW_FILTERS: Record<string, (row: ChangeRow) => unknown> = {
  programs: ({ program }) => program,
  media: ({ file }) => (file?.to ?? file?.from)?.media,
  ...Object.fromEntries(FILE_CHANGE_ORDER.map((kind) => [kind, (row: ChangeRow) => row.change === kind])),
};

/**
 * Returns one row per changed path. Programs come first, because most users look for changed code, and programs without
 * a counterpart come last among them.
 */
function toChangeRows(programs: ProgramChange[], files: FileChange[]): ChangeRow[] {
  const filesByPath = new Map(files.map((file) => [file.path, file]));
  const getSortRank = ({ functions, state }: ProgramChange) =>
    functions ? Number(countChangedFunctions(functions) === 0) : state === 'unpaired' ? 2 : 0;
  return [
    ...programs
      .toSorted((a, b) => getSortRank(a) - getSortRank(b))
      .map((program) => ({ path: program.path, change: program.change, program, file: filesByPath.get(program.path) })),
    ...files.filter(({ program }) => !program).map((file) => ({ path: file.path, change: file.change, file })),
  ];
}

interface Props {
  from: string;
  to: string;
  labels: SideLabels;
  programs: ProgramChange[];
  counts: FileCounts;
  onRetry(): unknown;
}

export function ChangeBrowser({ from, to, labels, programs, counts, onRetry }: Props) {
  const [{ path: requestedPath, q: filterText = '', only: filterName = '' }, setQueryParams] = useQueryParams();
  // `counts` is the query's revision, so the list is refetched when a file count changes. `not_analysed` is zeroed
  // because it changes whenever an analysis completes, which does not affect the file list.
  const filesQuery = useFullList('compareFiles', { from, to }, { ...counts, not_analysed: 0 });
  const allRows = useMemo(() => toChangeRows(programs, filesQuery.data ?? []), [programs, filesQuery.data]);
  const filteredRows = useMemo(() => {
    const filter = Object.hasOwn(ROW_FILTERS, filterName) ? ROW_FILTERS[filterName] : undefined;
    return allRows.filter(
      (row) => row.path.toLowerCase().includes(filterText.toLowerCase()) && (!filter || filter(row)),
    );
  }, [allRows, filterText, filterName]);
  if (filesQuery.error) return <ErrorAlert error={filesQuery.error} onRetry={filesQuery.refetch} />;
  if (allRows.length === 0) {
    return filesQuery.isFetching ? (
      <LoadingIndicator />
    ) : (
      <EmptyState title="Nothing changed">{`${formatQuantity(counts.unchanged, 'entry is', 'entries are')} the same on both sides.`}</EmptyState>
    );
  }

  const selectedRow =
    requestedPath === undefined ? filteredRows[0] : allRows.find((candidate) => candidate.path === requestedPath);
  const { program, file } = selectedRow ?? {};
  const fileList = (
    <>
      <div className="toolbar">
        <FilterInput placeholder="Filter files" flex={1} miw={90} />
        <Select
          aria-label="Kind of change"
          placeholder="All"
          w={116}
          clearable
          data={Object.keys(ROW_FILTERS).map((value) => ({ value, label: capitalizeFirst(value) }))}
          value={filterName || null}
          onChange={(value) => setQueryParams({ only: value, path: null, fn: null })}
        />
      </div>
      <div
        className="pane compact-list"
        data-grow={program?.state !== 'compared' || undefined}
        style={{ '--row-count': Math.max(1, filteredRows.length) }}
      >
        {filteredRows.length === 0 && <div className="caption">No changed file matches</div>}
        <VirtualList
          label="Changed files"
          items={filteredRows}
          selectedIndex={selectedRow ? filteredRows.indexOf(selectedRow) : -1}
          onSelect={({ path }, options) => setQueryParams({ path, fn: null, fq: null }, options)}
        >
          {(row) => <RowLabel row={row} />}
        </VirtualList>
      </div>
    </>
  );
  const [fromAnalysisId, toAnalysisId] = [program?.from?.analysis_id, program?.to?.analysis_id];
  const isCompared = program?.state === 'compared' && fromAnalysisId && toAnalysisId;
  const analysisSides = isCompared && {
    from: { analysisId: fromAnalysisId, label: labels.from },
    to: { analysisId: toAnalysisId, label: labels.to },
  };

  return (
    <div className="split-view">
      <div className="pane">
        {fileList}
        {analysisSides && selectedRow && (
          <ChangedFunctions key={selectedRow.path} path={selectedRow.path} {...analysisSides} />
        )}
      </div>
      <div className="pane" key={selectedRow?.path}>
        {program && <MetadataChanges program={program} file={file} />}
        {program && <FailedAnalyzers program={program} labels={labels} />}
        {program && file && <FieldChanges file={file} labels={labels} />}
        {analysisSides ? (
          <SelectedFunctionDiff {...analysisSides} />
        ) : program ? (
          <UncomparedProgram program={program} labels={labels} onRetry={onRetry} />
        ) : file ? (
          <FileDiff file={file} labels={labels} />
        ) : filesQuery.isFetching ? (
          <LoadingIndicator />
        ) : (
          requestedPath !== undefined && (
            <EmptyState title="This path is not among the changes">{requestedPath}</EmptyState>
          )
        )}
      </div>
    </div>
  );
}

/** Shows a program's path and metadata changes, such as a new setuid bit, which the function diff omits. */
function MetadataChanges({ program: { from, to }, file }: { program: ProgramChange; file: FileChange | undefined }) {
  const descriptions = [
    from && to && from.path !== to.path && `${from.path} → ${to.path}`,
    file?.differences.some((difference) => difference !== 'content') && formatDifferences(file),
  ].filter(Boolean);
  return descriptions.length > 0 && <div className="caption wrap-anywhere">{descriptions.join(' · ')}</div>;
}

function FailedAnalyzers({ program, labels }: { program: ProgramChange; labels: SideLabels }) {
  return SIDES.map((side) => {
    const analyzerNames = program[side]?.failed_analyzers ?? [];
    return (
      analyzerNames.length > 0 && (
        <WarningNote key={side}>
          In {labels[side]}, functions may be missing, because Ghidra crashed in: {analyzerNames.join(', ')}.
        </WarningNote>
      )
    );
  });
}

function RowLabel({ row: { path, change, file, program } }: { row: ChangeRow }) {
  const entry = file?.to ?? file?.from;
  const Icon = entry && !program ? getEntryIcon(entry) : Cpu;
  return (
    <>
      <ChangeMarker change={change} />
      <Icon size={14} />
      <PathLabel path={path || '(the upload)'} />
      <span className="align-end text-dimmed text-small numeric">
        {program?.state === 'pending' && <Loader size={11} aria-label="Being analyzed" />}
        {program?.functions && formatQuantity(countChangedFunctions(program.functions), 'function')}
        {program?.state === 'not_analysed' && <span className="text-warning">not analyzed</span>}
        {(program?.state === 'failed' || program?.state === 'incompatible') && (
          <span className="text-error">not compared</span>
        )}
      </span>
    </>
  );
}
