import type { Attempt } from '@firmstack/api';
import { Code, Group, Text, Title } from '@mantine/core';
import { StateBadge } from '../components/state-badge.tsx';
import { Timestamp } from '../components/time.tsx';
import { formatDuration } from '../format.ts';

/** Lists finished attempts. `defaultLabel` names an attempt whose `path` is null. */
export function AttemptList({ attempts, defaultLabel = 'Run' }: { attempts: Attempt[]; defaultLabel?: string }) {
  return (
    <section aria-label="Attempts">
      <Title order={2} mb="xs">
        Latest attempts
      </Title>
      {attempts.length === 0 && <Text c="dimmed">No attempt has ended yet.</Text>}
      {attempts.map(({ path, host, outcome, error, log, started_at, finished_at }) => (
        <div key={`${path} ${started_at}`} style={{ padding: '6px 0', borderTop: '1px solid var(--border-color)' }}>
          <Group gap="sm">
            <StateBadge state={outcome} />
            <span className={path ? 'mono wrap-anywhere' : undefined}>
              {path === null ? defaultLabel : path || 'Analysis'}
            </span>
            <span className="align-end text-dimmed numeric">
              {formatDuration(Date.parse(finished_at) - Date.parse(started_at))}
              {host && ` on ${host}`} · <Timestamp value={started_at} />
            </span>
          </Group>
          {error && (
            <Text mt={4} className="text-error wrap-anywhere">
              {error.message} <Code>{error.code}</Code>
            </Text>
          )}
          {log && (
            <details>
              <summary className="text-dimmed">Tool log</summary>
              <Code block mah={360} mt={4}>
                {log}
              </Code>
            </details>
          )}
        </div>
      ))}
    </section>
  );
}
