import type { RouteInput, RouteName, RouteOutput } from '@firmstack/api';
import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import { client, formatError } from './client.ts';
import { invalidateLiveRoutes } from './live-updates.ts';

/** Returns a mutation that calls the route `routeName` and shows a notification on success and on failure. */
export function useApiMutation<Name extends RouteName>(
  routeName: Name,
  successMessage: string | ((response: RouteOutput<Name>) => string),
  afterSuccess?: (response: RouteOutput<Name>) => void,
) {
  return useMutation({
    mutationFn: (input: RouteInput<Name>) => client.call(routeName, input),
    onSuccess(response) {
      notifications.show({ message: typeof successMessage === 'string' ? successMessage : successMessage(response) });
      afterSuccess?.(response);
    },
    onError: (error) => notifications.show({ color: 'red', message: formatError(error), autoClose: 12_000 }),
    onSettled: () => invalidateLiveRoutes(),
  });
}
