import { Navigate } from 'react-router';
import { useApiQuery } from '../api/queries.ts';
import { useCanWrite } from '../api/server-status.ts';
import { QueryBoundary } from '../components/query-boundary.tsx';

/** Redirects to Upload if the server has no imports and the user can upload, and to Releases otherwise. */
export function HomeRedirect() {
  const canWrite = useCanWrite();
  return (
    <QueryBoundary query={useApiQuery('listImports', { limit: 1 })}>
      {({ items }) => <Navigate replace to={items.length === 0 && canWrite ? '/upload' : '/releases'} />}
    </QueryBoundary>
  );
}
