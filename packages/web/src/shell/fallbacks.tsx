import { useRouteError } from 'react-router';
import { EmptyState } from '../components/empty-state.tsx';
import { ErrorAlert } from '../components/error-alert.tsx';
import { TextLink } from '../components/text-link.tsx';

export function NotFound() {
  return (
    <EmptyState title="There is no view at this URL">
      <TextLink to="/releases">Go to Releases</TextLink>
    </EmptyState>
  );
}

export function RouteErrorAlert() {
  return <ErrorAlert error={`This view failed to render: ${useRouteError()}`} onRetry={() => location.reload()} />;
}
