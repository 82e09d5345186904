import { Alert, Button, Group } from '@mantine/core';
import { CircleAlert } from 'lucide-react';
import { formatError, hasHttpStatus } from '../api/client.ts';

export function ErrorAlert({ error, onRetry }: { error: unknown; onRetry?: () => unknown }) {
  const isPermanent = hasHttpStatus(error, 400) || hasHttpStatus(error, 404);
  return (
    <Alert color="red" m="sm" p="xs" flex="none" icon={<CircleAlert size={16} />}>
      <Group justify="space-between" gap="xs" className="wrap-anywhere">
        {formatError(error)}
        {onRetry && !isPermanent && (
          <Button variant="default" size="compact-xs" onClick={() => onRetry()}>
            Try again
          </Button>
        )}
      </Group>
    </Alert>
  );
}
