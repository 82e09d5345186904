import { Group } from '@mantine/core';

export function Logo({ sizePx = 20 }: { sizePx?: number }) {
  return (
    <Group gap={8} wrap="nowrap" fw={650} fz={sizePx * 0.72}>
      <img src="/icon.svg" alt="" width={sizePx} height={sizePx} />
      Firmstack
    </Group>
  );
}
