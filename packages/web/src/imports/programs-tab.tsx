import type { Import, Program } from '@firmstack/api';
import { formatSize } from '@firmstack/model/sizes';
import { Button, Checkbox, Table } from '@mantine/core';
import { useSet } from '@mantine/hooks';
import { useState } from 'react';
import { useFullList } from '../api/lists.ts';
import { useApiMutation } from '../api/mutations.ts';
import { useCanWrite } from '../api/server-status.ts';
import { EmptyState } from '../components/empty-state.tsx';
import { FilterInput } from '../components/filter-input.tsx';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { ShowMoreButton } from '../components/show-more-button.tsx';
import { TextLink } from '../components/text-link.tsx';
import { formatCount, formatQuantity } from '../format.ts';
import { getCodeUrl, getFilesUrl } from '../urls.ts';
import { useQueryParams } from '../use-query-params.ts';
import { useImport } from './import-page.tsx';
import { NotExtracted } from './not-extracted.tsx';
import { canQueueAnalysis, ProgramStateBadge } from './program-state.tsx';

const INITIAL_ROW_LIMIT = 200;

export function ProgramsTab() {
  const importRecord = useImport();
  return importRecord.snapshot ? (
    <ProgramTable importRecord={importRecord} />
  ) : (
    <NotExtracted importRecord={importRecord} />
  );
}

function ProgramTable({ importRecord }: { importRecord: Import }) {
  const [{ q: filterText = '' }] = useQueryParams();
  const canWrite = useCanWrite();
  const query = useFullList('listPrograms', { id: importRecord.id });
  const selectedPaths = useSet<string>();
  const [rowLimit, setRowLimit] = useState(INITIAL_ROW_LIMIT);
  const analyzeMutation = useApiMutation('choosePrograms', 'Queued for analysis', () => selectedPaths.clear());
  const filteredPrograms = (query.data ?? []).filter(({ path }) =>
    path.toLowerCase().includes(filterText.toLowerCase()),
  );
  const selectablePaths = filteredPrograms.filter(canQueueAnalysis).map(({ path }) => path);

  function renderCheckbox(label: string, paths: string[]) {
    if (!canWrite || paths.length === 0) return null;
    const areAllSelected = paths.every((path) => selectedPaths.has(path));
    const toggleSelection = () =>
      paths.map((path) => (areAllSelected ? selectedPaths.delete(path) : selectedPaths.add(path)));
    return <Checkbox aria-label={label} checked={areAllSelected} onChange={toggleSelection} />;
  }

  return (
    <>
      <div className="toolbar">
        <FilterInput placeholder="Filter by path" w={280} />
        {canWrite && (selectablePaths.length > 0 || selectedPaths.size > 0) && (
          <Button
            disabled={selectedPaths.size === 0}
            loading={analyzeMutation.isPending}
            onClick={() => analyzeMutation.mutate({ id: importRecord.id, paths: [...selectedPaths] })}
          >
            {selectedPaths.size > 0
              ? `Analyze ${formatQuantity(selectedPaths.size, 'program')}`
              : 'Choose programs to analyze'}
          </Button>
        )}
      </div>
      <div className="scroll-area">
        <QueryBoundary query={query}>
          {() =>
            filteredPrograms.length === 0 ? (
              <EmptyState title={filterText ? 'No program matches' : 'No ELF, PE or Mach-O program was found'}>
                {filterText ? null : 'Code without a header can be analyzed as a raw image: open the file under Files.'}
              </EmptyState>
            ) : (
              <Table aria-label="Programs" stickyHeader>
                <Table.Thead>
                  <Table.Tr>
                    <Table.Th w={36}>{renderCheckbox('Choose all that are listed', selectablePaths)}</Table.Th>
                    <Table.Th>Program</Table.Th>
                    <Table.Th>Architecture</Table.Th>
                    <Table.Th>Size</Table.Th>
                    <Table.Th>Analysis</Table.Th>
                    <Table.Th>Functions</Table.Th>
                  </Table.Tr>
                </Table.Thead>
                <Table.Tbody>
                  {filteredPrograms.slice(0, rowLimit).map((program) => (
                    <Table.Tr key={program.path}>
                      <Table.Td>
                        {canQueueAnalysis(program) && renderCheckbox(`Choose ${program.path}`, [program.path])}
                      </Table.Td>
                      <ProgramCells importRecord={importRecord} program={program} />
                    </Table.Tr>
                  ))}
                </Table.Tbody>
              </Table>
            )
          }
        </QueryBoundary>
        <ShowMoreButton
          query={{
            hasNextPage: filteredPrograms.length > rowLimit,
            isFetchingNextPage: false,
            fetchNextPage: () => setRowLimit(rowLimit * 2),
          }}
        />
      </div>
    </>
  );
}

function ProgramCells({ importRecord, program }: { importRecord: Import; program: Program }) {
  const { path, analysis_id, function_count, gap_count } = program;
  const codeUrl = program.state === 'completed' && analysis_id && getCodeUrl(analysis_id);
  return (
    <>
      <Table.Td>
        <TextLink mono to={codeUrl || getFilesUrl(importRecord.id, path)}>
          {path || importRecord.name}
        </TextLink>
        {program.error && <div className="text-error wrap-anywhere">{program.error.message}</div>}
        {program.analyzer_failures.map(({ analyzer, error }) => (
          <div key={analyzer} className="text-warning wrap-anywhere">
            The analyzer “{analyzer}” crashed, so functions or references may be missing: {error}
          </div>
        ))}
      </Table.Td>
      <Table.Td className="numeric">
        {program.architecture} <span className="text-dimmed">{program.format}</span>
      </Table.Td>
      <Table.Td className="numeric">{formatSize(program.size)}</Table.Td>
      <Table.Td>
        <ProgramStateBadge program={program} /> {program.reused && <span className="text-dimmed">reused</span>}
      </Table.Td>
      <Table.Td className="numeric">
        {function_count !== null && formatCount(function_count)}
        {gap_count ? <span className="text-warning"> ({formatCount(gap_count)} not decompiled)</span> : null}
      </Table.Td>
    </>
  );
}
