import type { ReactNode } from 'react';
import { ErrorAlert } from './error-alert.tsx';
import { LoadingIndicator } from './loading-indicator.tsx';

interface QueryBoundaryProps<Data> {
  query: { data: Data | undefined; error: unknown; refetch(): unknown };
  children(data: Data): ReactNode;
}

/**
 * Renders a loading indicator, then `children` with the query's data. If a refetch fails, the error is shown above the
 * previous data.
 */
export function QueryBoundary<Data>({ query: { data, error, refetch }, children }: QueryBoundaryProps<Data>) {
  return (
    <>
      {error ? <ErrorAlert error={error} onRetry={refetch} /> : data === undefined && <LoadingIndicator />}
      {data !== undefined && children(data)}
    </>
  );
}
