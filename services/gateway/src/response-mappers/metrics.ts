import type { Database } from '@firmstack/database';
import { measureDeployment } from '@firmstack/domain/monitoring';
import { measureLanes } from '@firmstack/queue';
import { collectDefaultMetrics, Gauge, Registry } from 'prom-client';

type Sample = { value: number } & Record<string, string | number>;

/**
 * Returns a function that renders the metrics. It queries Postgres on each scrape, so any gateway reports the consumers
 * of all hosts.
 */
export function createMetricsReader(db: Database): () => Promise<{ contentType: string; text: string }> {
  const processRegistry = new Registry();
  collectDefaultMetrics({ register: processRegistry });

  return async () => {
    const [lanes, { imports, attempts, services, waiting, archive }] = await Promise.all([
      measureLanes(db),
      measureDeployment(db),
    ]);
    const registry = Registry.merge([processRegistry]);

    function addGauge(name: string, help: string, samples: Sample[]): void {
      const labelNames = Object.keys(samples[0] ?? {}).filter((key) => key !== 'value');
      const metric = new Gauge({ name: `firmstack_${name}`, help, labelNames, registers: [registry] });
      for (const { value, ...labels } of samples) metric.set(labels, value);
    }

    const getLaneSamples = (field: 'slots' | 'occupied' | 'queued') =>
      lanes.map((row) => ({ lane: row.lane, value: row[field] }));
    const limitSamples = lanes.flatMap(({ lane, limited_by }) =>
      limited_by ? { lane, resource: limited_by, value: 1 } : [],
    );
    addGauge('slots', 'Total slots of the live consumers.', getLaneSamples('slots'));
    addGauge('slots_occupied', 'Tasks that are running.', getLaneSamples('occupied'));
    addGauge('tasks_queued', 'Tasks that wait for a slot.', getLaneSamples('queued'));
    addGauge('longest_wait_seconds', 'How long the oldest queued task has waited.', waiting);
    addGauge('lane_limited', '1 for the resource that limits the concurrency of a lane.', limitSamples);
    addGauge('services', 'Live gateways, and live consumers of each lane.', services);
    addGauge(
      'imports',
      'Imports. `queued` includes preparing, and `waiting_for_analysis` includes analyzing.',
      imports,
    );
    addGauge('attempts', 'Finished attempts of the tasks whose subjects still exist.', attempts);
    addGauge('archive_bytes', 'The size of all packs.', archive);
    return { contentType: registry.contentType, text: await registry.metrics() };
  };
}
