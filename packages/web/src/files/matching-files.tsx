import type { ListedEntry } from '@firmstack/api';
import { useFullList } from '../api/lists.ts';
import { EmptyState } from '../components/empty-state.tsx';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { VirtualList } from '../components/virtual-list.tsx';
import { EntryLabel } from './entry-label.tsx';
import type { FileListProps } from './file-tree.tsx';
import { ListingProgress } from './listing-progress.tsx';

export function MatchingFiles({
  importRecord,
  filterText,
  selectedPath,
  onSelect,
}: FileListProps & { filterText: string }) {
  const query = useFullList('listFiles', { id: importRecord.id, q: filterText }, importRecord.snapshot);
  return (
    <QueryBoundary query={query}>
      {(entries) =>
        entries.length === 0 && !query.isFetching ? (
          <EmptyState title="No path matches" />
        ) : (
          <>
            <VirtualList<ListedEntry>
              label="Matching files"
              items={entries}
              selectedIndex={entries.findIndex((entry) => entry.path === selectedPath)}
              onSelect={onSelect}
            >
              {(entry) => <EntryLabel entry={entry} displayPath={entry.path} />}
            </VirtualList>
            {query.isFetching && <ListingProgress entryCount={entries.length} />}
          </>
        )
      }
    </QueryBoundary>
  );
}
