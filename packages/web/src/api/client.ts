import { ApiError, Client } from '@firmstack/api';
import { getErrorMessage } from '@firmstack/model/errors';
import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';

export const client = new Client({ baseUrl: '' });

export const hasHttpStatus = (error: unknown, status: number) => error instanceof ApiError && error.status === status;

/** Returns the message to display for `error`. `fetch` reports a network failure as a `TypeError`. */
export function formatError(error: unknown): string {
  if (error instanceof TypeError) return 'The gateway is not responding. Check that Firmstack is running.';
  return getErrorMessage(error);
}

/** Refetches `getInfo` after a 401 response. `AppShell` shows the sign-in form while `getInfo` fails with 401. */
function handleUnauthorizedError(error: unknown): void {
  // A refetch while the form is shown would unmount the form and lose its invalid-token message.
  const isSignInShown = hasHttpStatus(queryClient.getQueryState(['getInfo', {}])?.error, 401);
  if (hasHttpStatus(error, 401) && !isSignInShown) void queryClient.invalidateQueries({ queryKey: ['getInfo'] });
}

export const queryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, { queryKey }) => queryKey[0] === 'getInfo' || handleUnauthorizedError(error),
  }),
  mutationCache: new MutationCache({ onError: handleUnauthorizedError }),
  defaultOptions: {
    queries: {
      staleTime: 60_000,
      refetchOnWindowFocus: false,
      // A gateway on localhost or the LAN is reachable even when the browser reports that it is offline.
      networkMode: 'always',
      retry: (failureCount, error) => failureCount < 1 && !(error instanceof ApiError),
    },
    mutations: { networkMode: 'always' },
  },
});
