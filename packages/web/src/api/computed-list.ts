import type { RouteInput, RouteOutput } from '@firmstack/api';
import { useQuery } from '@tanstack/react-query';
import { useRef } from 'react';
import { fetchPage } from './lists.ts';

/** The interval between requests for a result that the server is still computing. */
export const POLL_INTERVAL_MS = 700;

type ComputedListRoute = 'comparePrograms' | 'compareFunctions' | 'getFunctionHistory';

/**
 * Fetches every page of a list that the server computes on demand. Polls while the list's state is `pending` or
 * `hasPendingItems` returns true. The returned `refetch` sends `retry`, which restarts a failed computation.
 */
export function useComputedList<Name extends ComputedListRoute>(
  routeName: Name,
  input: RouteInput<Name>,
  hasPendingItems: (response: RouteOutput<Name>) => boolean = () => false,
) {
  const isRetryRequested = useRef(false);
  const { data, error, refetch } = useQuery<RouteOutput<Name> & { state: string }>({
    queryKey: [routeName, input, 'computed'],
    async queryFn({ signal }) {
      const retry = isRetryRequested.current || undefined;
      isRetryRequested.current = false;
      const fullList = await fetchPage(routeName, { ...input, retry }, undefined, signal);
      for (let cursor = fullList.next; cursor !== null;) {
        const page = await fetchPage(routeName, input, cursor, signal);
        fullList.items.push(...page.items);
        cursor = page.next;
      }
      return fullList as RouteOutput<Name> & { state: string };
    },
    staleTime: 0,
    refetchInterval: ({ state: { data, error } }) =>
      !error && data && (data.state === 'pending' || hasPendingItems(data)) ? POLL_INTERVAL_MS : false,
  });
  return {
    data,
    error,
    refetch() {
      isRetryRequested.current = true;
      return refetch();
    },
  };
}
