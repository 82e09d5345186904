import type { RouteInput, RouteName, RouteOutput } from '@firmstack/api';
import {
  infiniteQueryOptions,
  keepPreviousData,
  queryOptions,
  experimental_streamedQuery as streamedQuery,
  useInfiniteQuery,
  useQuery,
} from '@tanstack/react-query';
import { client } from './client.ts';

type ListItem<Name extends RouteName> = RouteOutput<Name> extends { items: (infer Item)[] } ? Item : never;

const MAX_ITEMS_PER_PAGE = 1000;

export async function fetchPage<Name extends RouteName>(
  routeName: Name,
  input: RouteInput<Name>,
  cursor: string | undefined,
  signal: AbortSignal,
) {
  const page = await client.call(routeName, { limit: MAX_ITEMS_PER_PAGE, ...input, cursor }, { signal });
  return page as RouteOutput<Name> & { items: ListItem<Name>[]; next: string | null };
}

/**
 * Returns query options that fetch every page of a list. `data` is available after the first page and grows while
 * `isFetching` is true. `revision` is added to the query key, so that changing it refetches the list.
 */
export function createListQueryOptions<Name extends RouteName>(
  routeName: Name,
  input: RouteInput<Name>,
  revision?: unknown,
) {
  return queryOptions({
    queryKey: [routeName, input, 'all', revision],
    structuralSharing: false,
    queryFn: streamedQuery<ListItem<Name>[], ListItem<Name>[]>({
      async *streamFn({ signal }) {
        let cursor: string | null | undefined;
        while (cursor !== null) {
          const page = await fetchPage(routeName, input, cursor, signal);
          yield page.items;
          cursor = page.next;
        }
      },
      initialValue: [],
      reducer: (items, page) => items.concat(page),
      refetchMode: 'replace',
    }),
    // Do not cache an unused list, because its fetch may have been aborted before the last page.
    gcTime: 0,
  });
}

export function useFullList<Name extends RouteName>(routeName: Name, input: RouteInput<Name>, revision?: unknown) {
  return useQuery(createListQueryOptions(routeName, input, revision));
}

export function createPagedQueryOptions<Name extends RouteName>(routeName: Name, input: RouteInput<Name>) {
  return infiniteQueryOptions({
    queryKey: [routeName, input, 'pages'],
    queryFn: ({ pageParam, signal }) => fetchPage(routeName, input, pageParam, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
  });
}

/** Fetches the first page of a list. `fetchNextPage` appends the next page. */
export function usePagedList<Name extends RouteName>(routeName: Name, input: RouteInput<Name>) {
  return useInfiniteQuery({
    ...createPagedQueryOptions(routeName, input),
    select: ({ pages }) => pages.flatMap((page) => page.items),
    placeholderData: keepPreviousData,
  });
}
