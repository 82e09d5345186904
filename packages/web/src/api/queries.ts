import type { RouteInput, RouteName, RouteOutput } from '@firmstack/api';
import { type UseQueryOptions, useQuery } from '@tanstack/react-query';
import { client } from './client.ts';

type ApiQueryOptions<Data> = Pick<UseQueryOptions<Data>, 'enabled' | 'refetchInterval'>;

export function useApiQuery<Name extends RouteName>(
  routeName: Name,
  input: RouteInput<Name>,
  options?: ApiQueryOptions<RouteOutput<Name>>,
) {
  return useQuery<RouteOutput<Name>>({
    queryKey: [routeName, input],
    queryFn: ({ signal }) => client.call(routeName, input, { signal }),
    ...options,
  });
}
