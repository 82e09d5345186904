import type { Import, ListedEntry } from '@firmstack/api';
import { getBaseName, getParentPath } from '@firmstack/model/paths';
import { type UseQueryResult, useQueries } from '@tanstack/react-query';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { useMemo, useState } from 'react';
import { createListQueryOptions } from '../api/lists.ts';
import { ErrorAlert } from '../components/error-alert.tsx';
import { LoadingIndicator } from '../components/loading-indicator.tsx';
import { VirtualList } from '../components/virtual-list.tsx';
import { getPathDepth, listAncestorPaths } from '../paths.ts';
import { EntryLabel } from './entry-label.tsx';
import { ListingProgress } from './listing-progress.tsx';

const INDENT_PX = 14;
/** The top-level entries start expanded if there are at most this many. */
const MAX_AUTO_EXPANDED_ENTRIES = 4;

export interface FileListProps {
  importRecord: Import;
  selectedPath: string | undefined;
  onSelect(entry: { path: string }, options: { replace: boolean }): void;
}

const combineListings = (results: UseQueryResult<ListedEntry[]>[]) => ({
  listings: results.map(({ data }) => data),
  isLoading: results.some(({ isFetching }) => isFetching),
  failedQuery: results.find(({ error }) => error),
});

/** A virtualized file tree that fetches the listings of expanded directories only. */
export function FileTree({ importRecord, selectedPath, onSelect }: FileListProps) {
  const [expandedPaths, setExpandedPaths] = useState(['']);
  const [previousSelectedPath, setPreviousSelectedPath] = useState<string>();
  // When the selection changes, expand its ancestors so that the selected row is visible.
  if (selectedPath !== previousSelectedPath) {
    setPreviousSelectedPath(selectedPath);
    const collapsedAncestors = listAncestorPaths(selectedPath ?? '').filter(
      (directory) => !expandedPaths.includes(directory),
    );
    if (collapsedAncestors.length > 0) setExpandedPaths([...expandedPaths, ...collapsedAncestors]);
  }
  const { listings, isLoading, failedQuery } = useQueries({
    queries: expandedPaths.map((directory) =>
      createListQueryOptions('listFiles', { id: importRecord.id, dir: directory }, importRecord.snapshot),
    ),
    combine: combineListings,
  });
  const [topLevelEntries] = listings;
  const [isTopLevelLoaded, setIsTopLevelLoaded] = useState(false);
  if (topLevelEntries && !isTopLevelLoaded) {
    setIsTopLevelLoaded(true);
    // If there are few top-level entries, such as a disk's partitions, expand them so that files are visible.
    const autoExpandedEntries =
      topLevelEntries.length <= MAX_AUTO_EXPANDED_ENTRIES ? topLevelEntries.filter((entry) => entry.has_children) : [];
    setExpandedPaths((previousPaths) => [
      ...new Set([...previousPaths, ...autoExpandedEntries.map((entry) => entry.path)]),
    ]);
  }
  const rows = useMemo(
    () => flattenTree(new Map(expandedPaths.map((directory, index) => [directory, listings[index]]))),
    [expandedPaths, listings],
  );
  const isExpanded = (entry: ListedEntry) => entry.has_children && expandedPaths.includes(entry.path);

  function toggleExpanded(entry: ListedEntry) {
    if (entry.has_children)
      setExpandedPaths(
        isExpanded(entry)
          ? expandedPaths.filter((directory) => directory !== entry.path)
          : [...expandedPaths, entry.path],
      );
  }

  function handleItemKeyDown(key: string, entry: ListedEntry) {
    if (key === 'Enter' || key === ' ' || key === (isExpanded(entry) ? 'ArrowLeft' : 'ArrowRight'))
      toggleExpanded(entry);
    else if (key === 'ArrowLeft' && getParentPath(entry.path))
      onSelect({ path: getParentPath(entry.path) }, { replace: true });
    else return false;
    return true;
  }

  return (
    <>
      {failedQuery && <ErrorAlert error={failedQuery.error} onRetry={failedQuery.refetch} />}
      {rows.length === 0 && isLoading && <LoadingIndicator />}
      <VirtualList
        role="tree"
        label="Files"
        items={rows}
        selectedIndex={rows.findIndex((entry) => entry.path === selectedPath)}
        onSelect={(entry, options) => {
          // `replace` is false for a click. Moving the selection with the keyboard does not expand or collapse.
          if (!options.replace) toggleExpanded(entry);
          onSelect(entry, options);
        }}
        onItemKeyDown={handleItemKeyDown}
        getRowProps={(entry) => ({
          'aria-level': getPathDepth(entry.path),
          'aria-expanded': entry.has_children ? isExpanded(entry) : undefined,
        })}
      >
        {(entry) => {
          const Chevron = isExpanded(entry) ? ChevronDown : ChevronRight;
          const marginLeft = (getPathDepth(entry.path) - 1) * INDENT_PX - 4;
          return (
            <>
              <Chevron size={13} style={{ marginLeft, visibility: entry.has_children ? undefined : 'hidden' }} />
              <EntryLabel entry={entry} displayPath={getBaseName(entry.path) || importRecord.name} />
            </>
          );
        }}
      </VirtualList>
      {rows.length > 0 && isLoading && <ListingProgress entryCount={rows.length} />}
    </>
  );
}

/** Appends the entries below `directory` to `rows` depth first. `listings` is keyed by expanded directory path. */
function flattenTree(
  listings: Map<string, ListedEntry[] | undefined>,
  directory = '',
  rows: ListedEntry[] = [],
): ListedEntry[] {
  for (const entry of listings.get(directory) ?? []) {
    rows.push(entry);
    if (entry.has_children && listings.has(entry.path)) flattenTree(listings, entry.path, rows);
  }
  return rows;
}
