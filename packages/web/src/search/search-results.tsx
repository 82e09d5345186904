import type { RouteInput, RouteOutput, SearchHit } from '@firmstack/api';
import { Badge, Group } from '@mantine/core';
import { useInfiniteQuery } from '@tanstack/react-query';
import { createPagedQueryOptions } from '../api/lists.ts';
import { EmptyState } from '../components/empty-state.tsx';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { ReleaseLinks } from '../components/release-links.tsx';
import { ShowMoreButton } from '../components/show-more-button.tsx';
import { TextLink } from '../components/text-link.tsx';
import { WarningNote } from '../components/warning-note.tsx';
import { capitalizeFirst, formatQuantity } from '../format.ts';
import { getCodeUrl, getFilesUrl } from '../urls.ts';

export function SearchResults({ input }: { input: RouteInput<'search'> }) {
  const query = useInfiniteQuery({ ...createPagedQueryOptions('search', input), staleTime: 0 });
  return (
    <QueryBoundary query={query}>
      {({ pages }) => {
        const hits = pages.flatMap(({ items }) => items);
        const lastPage = pages.at(-1);
        const unindexedText = lastPage && formatUnindexedCounts(lastPage.not_indexed);
        return (
          <>
            {unindexedText && <WarningNote>Not searched: {unindexedText}.</WarningNote>}
            <ul aria-label="Results" className="search-results">
              {hits.map((hit) => (
                <SearchResult
                  key={`${hit.analysis_id} ${hit.function?.address} ${hit.used_by[0]?.import_id} ${hit.used_by[0]?.path}`}
                  hit={hit}
                />
              ))}
            </ul>
            {hits.length === 0 && !query.hasNextPage && <EmptyState title="Nothing matches" />}
            {lastPage?.timed_out && (
              <WarningNote>The search timed out before it finished. “Show more” continues it.</WarningNote>
            )}
            <ShowMoreButton query={query} />
          </>
        );
      }}
    </QueryBoundary>
  );
}

function formatUnindexedCounts(unindexedCounts: RouteOutput<'search'>['not_indexed']): string {
  const parts = [
    unindexedCounts.imports && `${formatQuantity(unindexedCounts.imports, 'import')} not extracted`,
    unindexedCounts.programs_pending &&
      `${formatQuantity(unindexedCounts.programs_pending, 'program')} waiting for analysis`,
    unindexedCounts.programs_not_analysed &&
      `${formatQuantity(unindexedCounts.programs_not_analysed, 'program')} not analyzed`,
    unindexedCounts.functions && `${formatQuantity(unindexedCounts.functions, 'function')} not decompiled`,
    unindexedCounts.entries && formatQuantity(unindexedCounts.entries, 'unreadable entry', 'unreadable entries'),
  ];
  return parts.filter(Boolean).join(', ');
}

function SearchResult({
  hit: { kind, excerpt, line, analysis_id, function: matchedFunction, used_by },
}: {
  hit: SearchHit;
}) {
  const [location] = used_by;
  const targetUrl =
    analysis_id && matchedFunction
      ? getCodeUrl(analysis_id, matchedFunction.address, { line: line?.toString() })
      : location && getFilesUrl(location.import_id, location.path);
  const highlightedExcerpt = (
    <>
      {excerpt.before.trimStart()}
      <mark>{excerpt.match}</mark>
      {excerpt.after}
    </>
  );
  const hasExcerptLine = kind === 'string' || kind === 'code';
  return (
    <li>
      <Group gap="2px 10px">
        <Badge color="gray" w={56}>
          {kind === 'symbol' ? 'Name' : capitalizeFirst(kind)}
        </Badge>
        <TextLink mono to={targetUrl ?? ''}>
          {hasExcerptLine ? matchedFunction?.name : highlightedExcerpt}
        </TextLink>
        {matchedFunction && <span className="mono text-dimmed wrap-anywhere">{location?.path}</span>}
        <span className="align-end">
          <ReleaseLinks locations={used_by} />
        </span>
      </Group>
      {hasExcerptLine && <div className="mono wrap-anywhere excerpt">{highlightedExcerpt}</div>}
    </li>
  );
}
