import type { Import } from '@firmstack/api';
import { Box } from '@mantine/core';
import { useApiQuery } from '../api/queries.ts';
import { EmptyState } from '../components/empty-state.tsx';
import { FilterInput } from '../components/filter-input.tsx';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { useImport } from '../imports/import-page.tsx';
import { NotExtracted } from '../imports/not-extracted.tsx';
import { useQueryParams } from '../use-query-params.ts';
import { EntryProperties } from './entry-properties.tsx';
import { EntryView } from './entry-view.tsx';
import { FileTree } from './file-tree.tsx';
import { MatchingFiles } from './matching-files.tsx';

export function FilesTab() {
  const importRecord = useImport();
  return importRecord.snapshot ? (
    <FileBrowser key={importRecord.snapshot} importRecord={importRecord} />
  ) : (
    <NotExtracted importRecord={importRecord} />
  );
}

function FileBrowser({ importRecord }: { importRecord: Import }) {
  const [{ path: requestedPath, q: filterText }, setQueryParams] = useQueryParams();
  const firstEntry = useApiQuery('listFiles', { id: importRecord.id, limit: 1 }).data?.items[0];
  // An upload that is not a container has a single entry, whose path is ''. Select it by default.
  const selectedPath = requestedPath ?? (firstEntry?.path === '' ? '' : undefined);
  const selectEntry = (entry: { path: string }, options: { replace: boolean }) =>
    setQueryParams({ path: entry.path, view: null, offset: null }, options);
  return (
    <div className="split-view">
      <div className="pane">
        <div className="toolbar">
          <FilterInput placeholder="Filter by path" flex={1} />
        </div>
        {filterText ? (
          <MatchingFiles
            importRecord={importRecord}
            filterText={filterText}
            selectedPath={selectedPath}
            onSelect={selectEntry}
          />
        ) : (
          <FileTree importRecord={importRecord} selectedPath={selectedPath} onSelect={selectEntry} />
        )}
      </div>
      <div className="pane">
        {selectedPath === undefined ? (
          <>
            <EmptyState title="Choose a file">Partitions, file systems and archives open like directories.</EmptyState>
            <RootEntryProperties importRecord={importRecord} />
          </>
        ) : (
          <SelectedEntry key={selectedPath} importRecord={importRecord} path={selectedPath} />
        )}
      </div>
    </div>
  );
}

function SelectedEntry({ importRecord, path }: { importRecord: Import; path: string }) {
  return (
    <QueryBoundary query={useApiQuery('getFile', { id: importRecord.id, path })}>
      {(entry) => <EntryView importRecord={importRecord} entry={entry} />}
    </QueryBoundary>
  );
}

/** Shows the upload's root entry, which the tree omits. It has the header fields of the outermost formats. */
function RootEntryProperties({ importRecord }: { importRecord: Import }) {
  const entry = useApiQuery('getFile', { id: importRecord.id, path: '' }).data;
  if (!entry) return null;
  return (
    <>
      <div className="caption">{importRecord.name}</div>
      <Box p="md" className="scroll-area">
        <EntryProperties entry={entry} />
      </Box>
    </>
  );
}
