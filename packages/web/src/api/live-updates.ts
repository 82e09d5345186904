import type { RouteName } from '@firmstack/api';
import { useDocumentVisibility, useThrottledCallback } from '@mantine/hooks';
import { useEffect } from 'react';
import { client, queryClient } from './client.ts';

const EVENT_THROTTLE_MS = 500;
const BUSY_POLL_INTERVAL_MS = 1000;
const IDLE_POLL_INTERVAL_MS = 10_000;

/** Routes whose responses include task progress. Progress emits no event, so these routes are polled. */
const PROGRESS_ROUTES: RouteName[] = ['getActivity', 'getImport', 'listImports', 'getJob', 'listJobs'];

/** Routes whose cached responses a server event invalidates. */
const LIVE_ROUTES: RouteName[] = [
  ...PROGRESS_ROUTES,
  'listImportAttempts',
  'listJobAttempts',
  'listPrograms',
  'listProducts',
  'listReleases',
];

/** Invalidates the cached queries of `routeNames`. `cancelRefetch` restarts in-flight requests. */
export function invalidateRoutes(routeNames: RouteName[], cancelRefetch: boolean): void {
  const predicate = ({ queryKey }: { queryKey: readonly unknown[] }) => routeNames.includes(queryKey[0] as RouteName);
  void queryClient.invalidateQueries({ predicate }, { cancelRefetch });
}

/** Invalidates `LIVE_ROUTES`. In-flight requests are restarted, because their responses may predate the change. */
export const invalidateLiveRoutes = () => invalidateRoutes(LIVE_ROUTES, true);

/** Refetches live routes on server events and polls for progress, while the tab is visible. */
export function useLiveUpdates(shouldPollFrequently: boolean): void {
  // Browsers allow six connections per host, so a hidden tab must close its event stream.
  const isTabVisible = useDocumentVisibility() === 'visible';
  const invalidateThrottled = useThrottledCallback(invalidateLiveRoutes, EVENT_THROTTLE_MS);

  useEffect(() => {
    if (!isTabVisible) return;
    const eventSource = new EventSource(client.buildUrl('getEvents', {}));
    for (const eventType of ['open', 'change', 'resync']) eventSource.addEventListener(eventType, invalidateThrottled);
    eventSource.addEventListener('error', () => invalidateRoutes(['getActivity'], false));
    return () => eventSource.close();
  }, [isTabVisible, invalidateThrottled]);

  useEffect(() => {
    if (!isTabVisible) return;
    const pollTimer = setInterval(
      () => invalidateRoutes(PROGRESS_ROUTES, false),
      shouldPollFrequently ? BUSY_POLL_INTERVAL_MS : IDLE_POLL_INTERVAL_MS,
    );
    return () => clearInterval(pollTimer);
  }, [isTabVisible, shouldPollFrequently]);
}
