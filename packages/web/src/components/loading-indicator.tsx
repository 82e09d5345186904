import { Group, Loader } from '@mantine/core';
import type { ReactNode } from 'react';

export function LoadingIndicator({ children = 'Loading' }: { children?: ReactNode }) {
  return (
    <Group role="status" justify="center" gap="xs" p="xl" c="dimmed" wrap="nowrap">
      <Loader size={14} color="gray" />
      {children}
    </Group>
  );
}
