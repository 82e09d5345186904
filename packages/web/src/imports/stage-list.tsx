import type { Import } from '@firmstack/api';
import type { StageState } from '@firmstack/model/imports';
import { Group, Loader } from '@mantine/core';
import { Ban, Check, CircleDashed, X } from 'lucide-react';
import type { ReactNode } from 'react';

const STAGE_ICONS: Record<Exclude<StageState, 'skipped'>, ReactNode> = {
  pending: <CircleDashed size={12} />,
  running: <Loader size={11} />,
  completed: <Check size={12} className="text-success" />,
  failed: <X size={12} className="text-error" />,
  cancelled: <Ban size={12} />,
};

export function StageList({ stages }: { stages: Import['stages'] }) {
  return (
    <Group gap="2px 12px" fz="xs" mb={2}>
      {stages.map(
        ({ name, state }) =>
          state !== 'skipped' && (
            <Group
              key={name}
              gap={4}
              role="img"
              aria-label={`${name} ${state}`}
              title={state}
              c={state === 'running' ? undefined : 'dimmed'}
            >
              {STAGE_ICONS[state]}
              {name}
            </Group>
          ),
      )}
    </Group>
  );
}
