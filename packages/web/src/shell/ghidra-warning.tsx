import { getGhidraFallbackWarning } from '@firmstack/model/ghidra-versions';
import { Button, Popover, Text } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import { useServerInfo } from '../api/server-status.ts';

/** A header warning that is shown while analyses use the fallback Ghidra version instead of the pinned one. */
export function GhidraWarning() {
  const version = useServerInfo().data?.versions.ghidra;
  const warning = getGhidraFallbackWarning(version);
  if (!warning) return null;
  return (
    <Popover width={380} shadow="md">
      <Popover.Target>
        <Button variant="subtle" c="var(--warning-color)" color="gray" leftSection={<TriangleAlert size={14} />}>
          Fallback Ghidra {version}
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Text size="sm" fw={600} mb="xs">
          {warning.detail}
        </Text>
        <Text size="sm">{warning.remedy}</Text>
      </Popover.Dropdown>
    </Popover>
  );
}
